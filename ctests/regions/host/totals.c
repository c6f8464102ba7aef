/* What regions count on a real kernel. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "regions/shared/runs.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

SCENARIO(nested)
{
    begin("outer");
    touch_pages(500);
    for (size_t visit = 1; visit <= 3; visit++)
        region_of_faults("inner", 1000 * visit);
    end("outer");
    region_of_faults("inner", 700);
}

RUN_CASE(each_call_path_has_its_totals)
{
    count_faults_of("play nested");
    assert_equal(field("outer/inner", "visits"), 3);
    assert_faults(total("outer", FAULTS) / 2, 6500 / 2);
    assert_faults(figure("outer/inner", FAULTS, "visit_min"), 1000);
    assert_faults(figure("outer/inner", FAULTS, "visit_max"), 3000);
    assert_equal(figure("outer", FAULTS, "self"),
                 total("outer", FAULTS) - total("outer/inner", FAULTS));
    assert_faults(figure("outer", FAULTS, "self"), 500);
    assert_faults(total("inner", FAULTS), 700);
    assert_status("outer", FAULTS, "complete");
}

SCENARIO(sleeping)
{
    PAPI_hl_region_begin("first"); /* Keeps the library's start out of what follows. */

    const long long before = PAPI_get_real_nsec();

    begin("sleep");
    usleep(50000);
    end("sleep");
    printf("%lld\n", PAPI_get_real_nsec() - before);
    end("first");
    assert_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED | PAPI_THREAD_LEVEL_INITED);
}

RUN_CASE(time_is_real_time)
{
    expect(0, "play sleeping");

    const long long outside_ns = strtoll(last.out, NULL, 10);

    load_report("");
    assert_between(1e9 * total("first/sleep", "time"), 50000000, outside_ns + outside_ns / 1000);
}

SCENARIO(changing_names)
{
    char name[16];

    for (int visit = 0; visit < 3000; visit++) {
        snprintf(name, sizeof name, "r%d", visit % 7 == 0 ? 0 : visit % 300);
        begin(name);
        end(name);
    }
}

RUN_CASE(a_name_counts_by_its_text_and_not_its_address)
{
    expect(0, "play changing_names");
    load_report("");
    assert_equal(json_array_size(json_at(report, "regions")), 300);
    assert_equal(field("r0", "visits"), 429 + 8);
    assert_equal(field("r299", "visits"), 9);
}

SCENARIO(deep)
{
    for (long level = 0; level < scenario_number; level++)
        begin("level");
    touch_pages(1000);
    for (long level = 0; level < scenario_number; level++)
        end("level");
}

RUN_CASE(regions_nest_to_the_stated_limit)
{
    count_faults_of("play deep 4096");
    assert_equal(json_array_size(json_at(report, "regions")), 4096);
    assert_faults(number_at(report, "regions/4095/counts/" FAULTS "/total"), 1000);
}

SCENARIO(many_visits)
{
    struct rusage before;
    struct rusage after;

    region_of_faults("visit", 1);
    getrusage(RUSAGE_SELF, &before);
    for (long visit = 1; visit < scenario_number; visit++) {
        PAPI_hl_region_begin("visit");
        PAPI_hl_region_end("visit");
    }
    getrusage(RUSAGE_SELF, &after);
    assert_between(after.ru_maxrss - before.ru_maxrss, 0, 976);
}

RUN_CASE(ten_million_visits_take_no_room)
{
    if (IS_SANITIZED)
        skip();
    expect(0, "play many_visits 10000000 && test $(cat papi_hl_output/* | wc -c) -lt 5000");
    load_report("");
    assert_equal(field("visit", "visits"), 10000000);
}

RUN_CASE(single_visits_go_to_disk_and_not_to_memory)
{
    if (IS_SANITIZED)
        skip();
    expect(0, "PAPI_HL_PER_VISIT=1 play many_visits 100000 && grep -c parent_region_id papi*/*");
    assert_string_equal(last.out, "100000\n");
}

SCENARIO(own_set)
{
    int set = PAPI_NULL;
    long long faults;

    begin("outer");
    assert_equal(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(PAPI_create_eventset(&set));
    assert_ok(PAPI_add_named_event(set, FAULTS));
    assert_ok(PAPI_start(set));
    region_of_faults("inner", 1000);
    assert_ok(PAPI_stop(set, &faults));
    assert_faults(faults, 1000);
    touch_pages(2000);
    end("outer");
}

RUN_CASE(the_programs_own_set_works_inside_a_region)
{
    count_faults_of("play own_set");
    assert_faults(total("outer", FAULTS), 3000);
    assert_faults(total("outer/inner", FAULTS), 1000);
}

SCENARIO(stopping)
{
    assert_code(PAPI_hl_stop(), PAPI_ENOEVNT);
    region_of_faults("again", 1000);
    assert_ok(PAPI_hl_stop());
    assert_code(PAPI_hl_stop(), PAPI_ENOEVNT);
    region_of_faults("again", 1000);
    PAPI_shutdown();
    region_of_faults("again", 1000);
    begin("cut");
    touch_pages(1000);
    PAPI_shutdown();
    end("cut");
}

RUN_CASE(totals_outlast_a_stop_and_a_shutdown)
{
    count_faults_of("play stopping");
    assert_equal(field("again", "visits"), 3);
    assert_faults(figure("again", FAULTS, "visit_min"), 1000);
    assert_faults(total("again", FAULTS) / 3, 1000);
    assert_status("cut", FAULTS, "estimated");
    assert_true(total("cut", FAULTS) >= 1000);
}

static void *write_in_a_region(void *unused)
{
    static const char block[5000];
    const int sink = open("/dev/null", O_WRONLY);

    begin("write");
    assert_equal(write(sink, block, sizeof block), sizeof block);
    end("write");
    close(sink);
    return unused;
}

SCENARIO(writing)
{
    begin("write");
    in_thread(write_in_a_region, NULL);
    touch_pages(1000);
    end("write");
}

RUN_CASE(components_mix_and_a_value_of_the_process_counts_once)
{
    if (access("/proc/self/io", R_OK) != 0)
        skip();
    count_faults_of("PAPI_EVENTS=io:::wchar," FAULTS " play writing");
    assert_equal(field("write", "threads"), 2);
    assert_equal(total("write", "io:::wchar"), 5000);
    assert_faults(figure("write", FAULTS, "max"), 1000);
}

RUN_CASE(an_instant_event_is_read_at_the_end_and_leaves_the_next_alone)
{
    count_faults_of("PAPI_EVENTS='perf::MINOR-FAULTS = Instant, " FAULTS "=delta' play nested");
    assert_between(total("inner", "perf::MINOR-FAULTS"), 7200, 9000);
    assert_faults(total("inner", FAULTS), 700);
}

RUN_CASE(a_users_group_travels_with_the_report)
{
    count_faults_of("mkdir groups; echo 'metric kB a visit = 4 * \"" FAULTS "\" / visits' "
                    ">groups/Touched.group; PAPI_GROUP_PATH=none:groups PAPI_EVENTS=touched "
                    "play nested; rm -r groups");
    assert_near(total("outer/inner", "kB a visit"), 4 * total("outer/inner", FAULTS) / 3, 1e-9);
    assert_faults(total("inner", FAULTS), 700);
}

SCENARIO(many_paths)
{
    char name[16];

    region_of_faults("warm", 1);
    begin("outer");
    for (int i = 0; i < 5000; i++) {
        snprintf(name, sizeof name, "r%d", i);
        begin(name);
        end(name);
    }
    end("outer");
}

RUN_CASE(the_stores_own_page_faults_are_in_no_region)
{
    if (IS_SANITIZED)
        skip();
    count_faults_of("play many_paths");
    assert_faults(total("outer", FAULTS), 0);
    count_faults_of("PAPI_HL_PER_VISIT=1 play many_paths");
    assert_faults(total("outer", FAULTS), 0);
}

static void *work_twice(void *unused)
{
    region_of_faults("work", 1000);
    region_of_faults("work", 1000);
    touch_pages(500);
    return unused;
}

SCENARIO(asking)
{
    long long visits;
    long long ns;
    long long faults;
    PAPIX_quality_t quality;

    assert_code(PAPIX_region_time("step", &visits, &ns), PAPI_EINVAL);
    begin("all");
    for (int step = 0; step < 2; step++) {
        begin("step");
        in_thread(work_twice, NULL);
        begin("step");
        touch_pages(700);
        end("step");
        end("step");
    }
    assert_code(PAPIX_region_time("all", &visits, &ns), PAPI_EINVAL);
    assert_code(PAPIX_region_time("step", NULL, &ns), PAPI_EINVAL);
    assert_code(PAPIX_region_count("step", "PAPI_L1_DCM", &faults, &quality), PAPI_ENOEVNT);
    assert_ok(PAPIX_region_time("work", &visits, &ns));
    assert_equal(visits, 4);
    assert_ok(PAPIX_region_count("work", "perf::page-faults", &faults, &quality));
    assert_faults(faults, 4000);
    assert_ok(PAPIX_region_time("step", &visits, &ns));
    assert_equal(visits, 4);
    assert_ok(PAPIX_region_count("step", FAULTS, &faults, &quality));
    assert_equal(quality.status, PAPIX_MEASURED);
    printf("[%lld, %lld]\n", faults, ns);
    end("all");
}

RUN_CASE(the_program_can_ask_for_the_totals_that_the_report_will_show)
{
    need_counters();
    expect(0, "PAPI_EVENTS=" FAULTS " play asking");

    json_t *answer = parsed(last.out);

    load_report("");
    assert_between(number_at(answer, "0"), 6400, 6400 + 4 * STRAY_FAULTS);
    assert_equal(number_at(answer, "0"), total("all/step", FAULTS));
    assert_near(number_at(answer, "1"), 1e9 * total("all/step", "time"), 0.01);
}

static void *visit_often(void *unused)
{
    for (int round = 0; round < 2000; round++) {
        begin("outer");
        region_of_faults("inner", 1);
        end("outer");
    }
    return unused;
}

SCENARIO(asking_meanwhile)
{
    pthread_t threads[4];
    long long visits = 0;
    long long earlier = 0;
    long long ns;

    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_equal(pthread_create(&threads[i], NULL, visit_often, NULL), 0);
    for (; visits < 4 * 2000; earlier = visits) {
        begin("asking");
        PAPIX_region_time("inner", &visits, &ns);
        assert_between(visits, earlier, 4 * 2000);
        end("asking");
        usleep(200);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        pthread_join(threads[i], NULL);
}

RUN_CASE(asking_disturbs_no_thread)
{
    count_faults_of("play asking_meanwhile");
}

RUN_CASE(a_groups_path_may_have_a_quote_and_must_have_its_ending)
{
    count_faults_of("echo 'metric pages = \"" FAULTS "\"' >\"bob's.group\"; "
                    "PAPI_EVENTS=\"'./bob's.group'\" play nested");
    assert_faults(total("inner", "pages"), 700);
    expect(0, "cp bob*p mine.group.txt; PAPI_EVENTS=./mine.group.txt,mine.group.txt play nested");
    assert_equal(occurrences(last.err, "mine.group.txt is not counted: the name of a group's "
                                       "file must end in .group"),
                 2);
}
