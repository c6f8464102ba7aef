/* Regions in programs and on machines that are short of something. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "regions/shared/runs.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#define COUNTING "export PAPI_EVENTS=" FAULTS "; "

static void visit_new_paths(long count)
{
    char name[32];

    for (long i = 0; i < count; i++) {
        snprintf(name, sizeof name, "r%ld", i);
        region_of_faults(name, 1);
    }
}

static void close_all_descriptors(void)
{
    struct rlimit limit;

    getrlimit(RLIMIT_NOFILE, &limit);
    for (rlim_t descriptor = 3; descriptor < limit.rlim_max && descriptor < 70000; descriptor++)
        close((int)descriptor);
}

SCENARIO(closing)
{
    int files[8];

    region_of_faults("before", 1000);
    close_all_descriptors();
    for (size_t i = 0; i < COUNT_OF(files); i++)
        files[i] = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
    begin("after");
    touch_pages(1000);
    touch_pages_in_new_thread(2000);
    end("after");
    visit_new_paths(500);
    assert_ok(PAPI_hl_stop());
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_equal(lseek(files[i], 0, SEEK_CUR), 0);
    _exit(0);
}

RUN_CASE(a_program_that_closes_all_descriptors_keeps_its_files_and_its_counts)
{
    need_counters();
    expect(0, COUNTING "play closing");
    load_report("");
    assert_faults(total("before", FAULTS), 1000);
    assert_between(total("after", FAULTS), 3000 - 5, 3000 + 2 * STRAY_FAULTS);
    assert_equal(field("r499", "visits"), 1);
}

static pthread_barrier_t all_there;

static void *sweep(void *unused)
{
    region_of_faults("sweep", 10);
    pthread_barrier_wait(&all_there);
    pthread_barrier_wait(&all_there);
    return unused;
}

SCENARIO(many_threads)
{
    pthread_t threads[100];

    pthread_barrier_init(&all_there, NULL, COUNT_OF(threads) + 1);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_equal(pthread_create(&threads[i], NULL, sweep, NULL), 0);
    pthread_barrier_wait(&all_there);
    for (int i = 0; i < 8; i++)
        assert_true(open("result.txt", O_WRONLY | O_CREAT | O_CLOEXEC, 0600) >= 0);
    pthread_barrier_wait(&all_there);
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

RUN_CASE(the_program_keeps_descriptors_and_the_counts_are_whole_or_marked)
{
    need_counters();
    expect(0, COUNTING "ulimit -Sn 64; play many_threads");
    load_report("");
    assert_status("sweep", FAULTS, "complete");
    assert_faults(total("sweep", FAULTS) / 100, 10);
    expect(0, COUNTING "ulimit -n 64; play many_threads");
    assert_contains(last.err, "only timed");
    load_report("");
    assert_equal(field("sweep", "visits"), 100);
    assert_status("sweep", FAULTS, "partial");
}

static atomic_long tasks_done;

static void *do_tasks(void *unused)
{
    for (;; tasks_done++)
        region_of_faults("task", 1);
    return unused;
}

SCENARIO(shutting_down)
{
    pthread_t thread;

    for (int i = 0; i < 2; i++) {
        assert_equal(pthread_create(&thread, NULL, do_tasks, NULL), 0);
        pthread_detach(thread);
    }
    for (int round = 0; round < 50; round++) {
        const long before = tasks_done;

        PAPI_library_init(PAPI_VER_CURRENT);
        while (tasks_done < before + 10)
            usleep(100);
        PAPI_shutdown();
    }
}

RUN_CASE(a_shutdown_may_meet_other_threads_regions)
{
    need_counters();
    expect(0, COUNTING "play shutting_down");
    load_report("");
    assert_true(field("task", "visits") >= 500);
}

static void *one_task(void *unused)
{
    region_of_faults("task", 1);
    return unused;
}

SCENARIO(churning)
{
    struct rusage usage;

    for (long i = 0; i < scenario_number; i++)
        in_thread(one_task, NULL);
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", IS_SANITIZED ? 0 : usage.ru_minflt - scenario_number);
}

RUN_CASE(threads_that_come_and_go_take_no_more_room)
{
    long sizes[2][2];

    need_counters();
    for (int i = 0; i < 2; i++) {
        expect(0, COUNTING "play churning %d && wc -c <papi_hl_output/rank_000000.json",
               i ? 300 : 100);
        assert_equal(sscanf(last.out, "%ld %ld", &sizes[i][0], &sizes[i][1]), 2);
    }
    assert_between(sizes[1][0] - sizes[0][0], -50, 50); /* Pages that it ever touched. */
    assert_between(sizes[1][1] - sizes[0][1], -2000, 2000);
    load_report("");
    assert_equal(field("task", "visits"), 300);
    assert_true(total("task", FAULTS) >= 300);
}

SCENARIO(new_paths)
{
    visit_new_paths(scenario_number);
    exit(7);
}

RUN_CASE(a_limit_on_file_sizes_gives_a_warning_and_the_programs_own_status)
{
    if (IS_SANITIZED) /* ThreadSanitizer writes a file of its own. */
        skip();
    for (int blocks = 0; blocks <= 64; blocks = blocks ? 8 * blocks : 1) {
        expect(0, "(ulimit -f %d; play new_paths 400; echo status $?) 2>&1 | cat", blocks);
        assert_contains(last.out, "File too large");
        assert_contains(last.out, "status 7");
        expect(7, "ulimit -f %d; play new_paths 400 2>log", blocks);
    }
}

RUN_CASE(a_rank_that_exited_with_too_little_room_is_incomplete_but_not_cut_off)
{
    if (IS_SANITIZED)
        skip();
    expect(7, "ulimit -f 16; play new_paths 400 2>log");
    expect(1, "papi_report");
    assert_contains(last.out, "regions are missing");
    assert_null(strstr(last.out, "cut off before"));
    assert_null(strstr(last.out, "was cut off."));
}

SCENARIO(many_single_visits)
{
    for (long visit = 0; visit < scenario_number; visit++)
        region_of_faults("visit", 1);
    region_of_faults("last", 1000);
}

/* Runs the command with its output on a file system of that many KiB, and copies the output. */
static void on_a_small_disk(int kib, const char *command)
{
    need_counters();
    expect(0, "mkdir -p disk; unshare -rm mount -t tmpfs none disk 2>/dev/null && echo yes; true");
    if (*last.out == '\0')
        skip();
    expect(0,
           COUNTING
           "rm -rf papi_hl_output; unshare -rm sh -c 'mount -t tmpfs -o size=%dk none disk "
           "&& { PAPI_OUTPUT_DIRECTORY=disk %s; echo status $?; cp -r disk/papi* .; }'",
           kib, command);
}

RUN_CASE(single_visits_that_fill_the_disk_leave_the_totals)
{
    /* The store fills it, or only the rank file would. */
    for (int visits = 4000; visits <= (IS_SANITIZED ? 4000 : 40000); visits *= 10) {
        char command[64];

        snprintf(command, sizeof command, "PAPI_HL_PER_VISIT=1 play many_single_visits %d", visits);
        on_a_small_disk(640, command);
        assert_string_equal(last.out, "status 0\n");
        assert_contains(last.err, "No space left");
        assert_string_equal(
            text_at(parsed_file("papi_hl_output/rank_000000.json"), "threads/0/regions/1/name"),
            "last");
        load_report("");
        assert_equal(field("visit", "visits"), visits);
        assert_faults(total("last", FAULTS), 1000);
    }
}

RUN_CASE(a_full_disk_gives_a_warning_and_keeps_what_fitted)
{
    on_a_small_disk(256, "play new_paths 5000");
    assert_string_equal(last.out, "status 7\n");
    assert_contains(last.err, "can't grow (No space left");
    load_report("");
    assert_equal(field("r100", "visits"), 1);
    assert_false(number_at(report, "complete"));
}
