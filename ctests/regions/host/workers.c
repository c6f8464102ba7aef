/* Regions and the POSIX threads that work for them, or don't. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "regions/shared/runs.h"

#include <sys/prctl.h>
#include <unistd.h>

/* Each thread's start faults too. */
#define assert_team_faults(value, pages, threads) \
    assert_between(value, pages, (pages) + (threads)*STRAY_FAULTS)

static pthread_t start(void *(*body)(void *), void *argument)
{
    pthread_t thread;

    assert_equal(pthread_create(&thread, NULL, body, argument), 0);
    return thread;
}

static size_t region_count(void)
{
    return json_array_size(json_at(report, "regions"));
}

SCENARIO(unmarked_workers)
{
    struct worker pool;

    worker_start_thread(&pool);
    worker_touch_pages(&pool, 3000);
    region_of_faults("alone", 500);
    worker_touch_pages(&pool, 3000);
    begin("loop");
    worker_touch_pages(&pool, 4000);
    begin("inner");
    touch_pages_in_new_thread(2000);
    end("inner");
    touch_pages(1000);
    end("loop");
    worker_touch_pages(&pool, 3000);
    worker_end(&pool);
}

RUN_CASE(a_region_counts_old_and_new_workers)
{
    count_faults_of("play unmarked_workers");
    assert_faults(total("alone", FAULTS), 500);
    assert_team_faults(total("loop", FAULTS), 7000 - 5, 3);
    assert_team_faults(figure("loop", FAULTS, "self"), 5000 - 5, 2);
    assert_team_faults(total("loop/inner", FAULTS), 2000 - 5, 2);
    assert_status("loop", FAULTS, "complete");
    assert_status("loop/inner", FAULTS, "complete");
    assert_false(has_note("uncounted"));

    json_t *file = parsed_file("papi_hl_output/rank_000000.json");

    assert_string_equal(text_at(file, "threads/0/regions/1/name"), "loop");
    assert_team_faults(number_at(file, "threads/0/regions/1/" FAULTS), 1000, 2);
}

SCENARIO(with_a_child_process)
{
    touch_pages_in_new_thread(1);
    begin("spawn");
    touch_pages_in_new_process(5000);
    end("spawn");
}

RUN_CASE(a_child_process_is_no_worker)
{
    count_faults_of("play with_a_child_process");
    assert_between(total("spawn", FAULTS), 0, 2000);
}

static void *work_in_and_outside_a_region(void *pages)
{
    PAPI_register_thread();
    begin("work");
    PAPI_unregister_thread();
    touch_pages(*(const size_t *)pages);
    end("work");
    touch_pages(100);
    return NULL;
}

SCENARIO(marked_workers)
{
    size_t pages[] = {1000, 2000, 3000, 4000};
    pthread_t threads[3];

    begin("solve");
    if (scenario_number)
        begin("work");
    for (size_t i = 0; i < 3; i++)
        threads[i] = start(work_in_and_outside_a_region, &pages[i]);
    for (size_t i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
    if (!scenario_number)
        begin("work");
    touch_pages(pages[3]);
    end("work");
    end("solve");
}

RUN_CASE(marking_both_counts_nothing_twice)
{
    for (int overlaps = 0; overlaps <= 1; overlaps++) {
        count_faults_of(overlaps ? "play marked_workers 1" : "play marked_workers 0");
        assert_equal(region_count(), 2);
        assert_equal(field("solve/work", "threads"), 4);
        assert_team_faults(total("solve/work", FAULTS), 10000, 4);
        assert_faults(figure("solve/work", FAULTS, "min"), 1000);
        assert_team_faults(total("solve", FAULTS), 10300 - 5, 7);
        assert_equal(figure("solve", FAULTS, "self"),
                     total("solve", FAULTS) - total("solve/work", FAULTS));
        assert_status("solve", FAULTS, "complete");
        assert_status("solve/work", FAULTS, "complete");
    }
}

static void *same_name(void *pages)
{
    region_of_faults("work", *(const size_t *)pages);
    return NULL;
}

SCENARIO(marked_and_unmarked_visits)
{
    for (int turn = 0; turn < 2; turn++)
        if (turn == scenario_number) {
            region_of_faults("work", 100);
            in_thread(same_name, &(size_t){1000});
        } else {
            begin("work");
            touch_pages_in_new_thread(1000);
            end("work");
        }
}

RUN_CASE(a_visit_in_which_no_worker_marks_the_same_name_counts_its_workers)
{
    for (int order = 0; order <= 1; order++) {
        count_faults_of(order ? "play marked_and_unmarked_visits 1"
                              : "play marked_and_unmarked_visits 0");
        assert_team_faults(total("work", FAULTS), 2100 - 5, 3);
        assert_status("work", FAULTS, "estimated");
        assert_true(has_note("a name of its own"));
    }
}

static pthread_barrier_t all_there;

static void *mark_and_then_help(void *unused)
{
    region_of_faults("work", 1000);
    pthread_barrier_wait(&all_there);
    pthread_barrier_wait(&all_there);
    touch_pages(1000);
    pthread_barrier_wait(&all_there);
    pthread_barrier_wait(&all_there);
    return unused;
}

SCENARIO(pool_that_marks_only_once)
{
    pthread_barrier_init(&all_there, NULL, 2);
    region_of_faults("work", 100);

    const pthread_t thread = start(mark_and_then_help, NULL);

    pthread_barrier_wait(&all_there);
    begin("work");
    pthread_barrier_wait(&all_there);
    pthread_barrier_wait(&all_there);
    end("work");
    pthread_barrier_wait(&all_there);
    pthread_join(thread, NULL);
}

RUN_CASE(unmarked_work_of_a_thread_that_also_marks_the_name_does_not_pass_for_complete)
{
    count_faults_of("play pool_that_marks_only_once");
    assert_team_faults(total("work", FAULTS), 1100, 2);
    assert_status("work", FAULTS, "estimated");
    assert_true(has_note("a name of its own"));
}

static void *lead_late(void *unused)
{
    pthread_barrier_wait(&all_there);
    region_of_faults("late", 5000);
    pthread_barrier_wait(&all_there);
    return unused;
}

static void *lead_early(void *unused)
{
    struct worker pool;

    begin("early");
    worker_start_thread(&pool);
    worker_touch_pages(&pool, 20000);
    pthread_barrier_wait(&all_there);
    pthread_barrier_wait(&all_there);
    worker_end(&pool);
    end("early");
    return unused;
}

SCENARIO(pool_of_an_earlier_leader)
{
    pthread_barrier_init(&all_there, NULL, 2);

    const pthread_t late = start(lead_late, NULL);

    in_thread(lead_early, NULL);
    pthread_join(late, NULL);
}

RUN_CASE(the_pool_of_another_leader_raises_no_doubt)
{
    count_faults_of("play pool_of_an_earlier_leader");
    assert_faults(total("late", FAULTS), 5000);
    assert_status("late", FAULTS, "complete");
}

static void *lead_a_pool(void *is_older)
{
    struct worker pool;

    if (!*(const bool *)is_older)
        region_of_faults("start", 1);
    worker_start_thread(&pool);
    begin("loop");
    touch_pages(500);
    worker_touch_pages(&pool, 1000);
    end("loop");
    worker_end(&pool);
    return NULL;
}

SCENARIO(pool_of_another_thread)
{
    if (scenario_number == 2)
        begin("all");
    in_thread(lead_a_pool, &(bool){scenario_number > 0});
    if (scenario_number == 2)
        end("all");
}

RUN_CASE(a_pool_older_than_its_leaders_first_region_does_not_pass_for_complete)
{
    count_faults_of("play pool_of_another_thread 0");
    assert_team_faults(total("loop", FAULTS), 1500 - 5, 2);
    assert_status("loop", FAULTS, "complete");
    count_faults_of("play pool_of_another_thread 1");
    assert_status("loop", FAULTS, "estimated");
    assert_true(has_note("before it starts others"));
    count_faults_of("play pool_of_another_thread 2");
    assert_status("all/loop", FAULTS, "estimated");
    assert_team_faults(total("all", FAULTS), 1500 - 5, 4);
    assert_status("all", FAULTS, "complete");
}

static void *one_task(void *pages)
{
    region_of_faults("task", *(const size_t *)pages);
    return NULL;
}

SCENARIO(one_name_under_two_parents)
{
    region_of_faults("task", 300);
    begin("first");
    in_thread(one_task, &(size_t){1000});
    end("first");
    begin("second");
    in_thread(one_task, &(size_t){2000});
    end("second");
}

RUN_CASE(a_workers_region_lies_where_it_worked_whatever_its_name)
{
    count_faults_of("play one_name_under_two_parents");
    assert_faults(total("task", FAULTS), 300);
    assert_faults(total("first/task", FAULTS), 1000);
    assert_faults(total("second/task", FAULTS), 2000);
    assert_team_faults(total("second", FAULTS), 2000, 3);
}

SCENARIO(workers_in_one_visit)
{
    struct worker pool;

    worker_start_thread(&pool);
    for (int visit = 0; visit < 20000; visit++) {
        begin("step");
        if (visit == 12345)
            worker_touch_pages(&pool, 5000);
        end("step");
    }
    worker_end(&pool);
}

RUN_CASE(a_region_with_workers_in_only_one_of_many_visits_gets_them)
{
    count_faults_of("play workers_in_one_visit");
    assert_equal(field("step", "visits"), 20000);
    assert_between(total("step", FAULTS), 4900, 5000 + 2 * STRAY_FAULTS);
}

SCENARIO(short_visits)
{
    struct worker pool;

    worker_start_thread(&pool);
    worker_touch_pages(&pool, 1);
    begin("all");
    for (int visit = 0; visit < 2000; visit++) {
        begin("busy");
        worker_touch_pages(&pool, 4);
        end("busy");
        for (int i = 0; i < 10; i++) {
            begin("idle");
            end("idle");
        }
    }
    end("all");
    worker_end(&pool);
}

RUN_CASE(short_visits_share_their_workers_counts_and_the_long_one_stays_exact)
{
    if (IS_SANITIZED)
        skip();
    count_faults_of("play short_visits");
    assert_team_faults(total("all", FAULTS), 8000 - 5, 2);
    assert_status("all", FAULTS, "complete");
    assert_between(total("all/busy", FAULTS), 6000, total("all", FAULTS));
    assert_between(total("all/idle", FAULTS), 0, 2000);
    if (total("all/busy", FAULTS) < 8000 - 5)
        assert_status("all/busy", FAULTS, "estimated");
}

/* All requests overlap each other, and all of the work between requests. */
static void *serve(void *pages)
{
    begin("request");
    pthread_barrier_wait(&all_there);
    touch_pages(*(const size_t *)pages);
    pthread_barrier_wait(&all_there);
    if (*(const size_t *)pages == 1000)
        end("request");
    touch_pages(*(const size_t *)pages == 1000 ? 700 : 0);
    pthread_barrier_wait(&all_there);
    if (*(const size_t *)pages != 1000)
        end("request");
    return NULL;
}

SCENARIO(server)
{
    size_t pages[] = {1000, 2000, 3000};
    pthread_t threads[3];
    const size_t first = scenario_number ? 2 : 3;

    pthread_barrier_init(&all_there, NULL, 3);
    for (size_t i = 0; i < first; i++)
        threads[i] = start(serve, &pages[i]);
    if (scenario_number)
        serve(&pages[2]);
    else
        touch_pages(5000);
    for (size_t i = 0; i < first; i++)
        pthread_join(threads[i], NULL);
}

RUN_CASE(independent_threads_are_not_added_to_each_other)
{
    for (int main_serves = 0; main_serves <= 1; main_serves++) {
        count_faults_of(main_serves ? "play server 1" : "play server 0");
        assert_equal(region_count(), 1);
        assert_equal(field("request", "threads"), 3);
        assert_team_faults(total("request", FAULTS), 6000, 3);
        assert_faults(figure("request", FAULTS, "max"), 3000);
        assert_status("request", FAULTS, "complete");
    }
}

static void *serve_for_long(void *start_ns)
{
    begin("request");
    pthread_barrier_wait(&all_there);
    pthread_barrier_wait(&all_there);
    touch_pages(2000);
    usleep((useconds_t)((PAPI_get_real_nsec() - *(const long long *)start_ns) * 3 / 1000));
    end("request");
    return NULL;
}

SCENARIO(accepting)
{
    long long start_ns;

    pthread_barrier_init(&all_there, NULL, 2);
    region_of_faults("start", 1);
    start_ns = PAPI_get_real_nsec();
    begin("accept");

    const pthread_t thread = start(serve_for_long, &start_ns);

    pthread_barrier_wait(&all_there);
    end("accept");
    pthread_barrier_wait(&all_there);
    pthread_join(thread, NULL);
}

RUN_CASE(a_region_that_outlasts_the_open_one_does_not_lie_in_it)
{
    count_faults_of("play accepting");
    assert_faults(total("request", FAULTS), 2000);
    assert_team_faults(total("accept", FAULTS), 0, 3);
}

static void *serve_three_requests(void *start_ns)
{
    region_of_faults("request", 500);
    region_of_faults("request", 500);
    return serve_for_long(start_ns);
}

SCENARIO(accepting_for_long)
{
    long long start_ns = PAPI_get_real_nsec();

    pthread_barrier_init(&all_there, NULL, 2);
    begin("accept");

    const pthread_t thread = start(serve_three_requests, &start_ns);

    pthread_barrier_wait(&all_there);
    end("accept");
    pthread_barrier_wait(&all_there);
    pthread_join(thread, NULL);
}

RUN_CASE(a_region_that_did_not_always_wait_does_not_pass_for_complete)
{
    count_faults_of("play accepting_for_long");
    assert_status("accept", FAULTS, "estimated");
    assert_true(has_note("did not always wait"));
    assert_faults(total("accept/request", FAULTS), 3000);
    assert_status("accept/request", FAULTS, "complete");
}

static void *lead_a_team(void *name)
{
    const size_t pages = *(const char *)name == 'a' ? 1000 : 3000;

    begin(name);
    pthread_barrier_wait(&all_there);
    touch_pages_in_new_thread(pages);
    in_thread(one_task, &(size_t){2 * pages});
    pthread_barrier_wait(&all_there);
    end(name);
    return NULL;
}

SCENARIO(two_teams)
{
    char names[2][2] = {"a", "b"};

    pthread_barrier_init(&all_there, NULL, 2);
    if (scenario_number)
        begin("all");

    const pthread_t one = start(lead_a_team, names[0]);
    const pthread_t other = start(lead_a_team, names[1]);

    pthread_join(one, NULL);
    pthread_join(other, NULL);
    if (scenario_number)
        end("all");
}

RUN_CASE(each_of_two_threads_counts_the_workers_that_it_started)
{
    count_faults_of("play two_teams 0");
    assert_team_faults(total("a", FAULTS), 3000 - 5, 4);
    assert_team_faults(total("b", FAULTS), 9000 - 5, 4);
    assert_faults(total("a/task", FAULTS), 2000);
    assert_faults(total("b/task", FAULTS), 6000);
    assert_status("a", FAULTS, "complete");
    assert_status("b", FAULTS, "complete");
    count_faults_of("play two_teams 1");
    assert_team_faults(total("all/a", FAULTS), 3000 - 5, 4);
    assert_faults(total("all/b/task", FAULTS), 6000);
    assert_team_faults(total("all", FAULTS), 12000 - 5, 12);
}

static void *lead_and_hand_on(void *depth)
{
    begin("level");
    if (--*(int *)depth > 0)
        in_thread(lead_and_hand_on, depth);
    else
        touch_pages(1000);
    end("level");
    assert_between(prctl(PR_GET_TIMERSLACK, 0UL, 0UL, 0UL, 0UL), 50000, 50500);
    return NULL;
}

SCENARIO(chain_of_leaders)
{
    prctl(PR_SET_TIMERSLACK, 50000UL, 0UL, 0UL, 0UL);
    in_thread(lead_and_hand_on, &(int){70});
}

RUN_CASE(leaders_that_start_each_other_keep_their_timer_slack)
{
    count_faults_of("play chain_of_leaders");
    assert_team_faults(total("level", FAULTS), 1000, 140);
}

SCENARIO(stopping_with_workers)
{
    struct worker pool;

    worker_start_thread(&pool);
    for (int round = 0; round < 3; round++) {
        begin("loop");
        worker_touch_pages(&pool, 1000);
        end("loop");
        if (round == 0)
            assert_ok(PAPI_hl_stop());
        else
            PAPI_shutdown();
    }
    worker_end(&pool);
}

RUN_CASE(workers_are_counted_again_after_a_stop_and_a_shutdown)
{
    count_faults_of("play stopping_with_workers");
    assert_team_faults(total("loop", FAULTS), 3000 - 15, 2);
}
