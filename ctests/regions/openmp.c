/* Regions around and inside OpenMP's parallel regions, with gcc's runtime and with LLVM's. */
#include "counting/pmu/loop.h"
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "regions/shared/runs.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>

enum { THREADS = 4 };

/* LLVM's runtime also has the entry points of gcc's. */
static const char *const runtimes[] = {
    "",
#ifdef LLVM_OPENMP
    "LD_PRELOAD=" LLVM_OPENMP,
#endif
};

#define FOR_EACH_RUNTIME() \
    for (const char *const *runtime = runtimes; runtime < runtimes + COUNT_OF(runtimes); runtime++)

#define assert_team_faults(value, pages) \
    assert_between(value, (pages)-5, (pages) + 2 * THREADS * STRAY_FAULTS)

static void count_faults_with(const char *runtime, const char *scenario)
{
    need_counters();
    expect(0, "OMP_WAIT_POLICY=passive PAPI_EVENTS=" FAULTS " %s play %s", runtime, scenario);
    assert_string_equal(last.err, "");
    load_report("");
}

static void *loop_in_a_region(void *unused)
{
    begin("loop");
#pragma omp parallel num_threads(THREADS)
    touch_pages(1000);
    end("loop");
    region_of_faults("serial", 500);
    return unused;
}

SCENARIO(around_a_loop)
{
    if (scenario_number == 1) {
#pragma omp parallel num_threads(THREADS)
        touch_pages(2000);
    }
    if (scenario_number == 2)
        in_thread(loop_in_a_region, NULL);
    else
        loop_in_a_region(NULL);
}

RUN_CASE(one_region_counts_a_new_pool_an_old_one_and_that_of_another_thread)
{
    static const char *const scenarios[] = {"around_a_loop 0", "around_a_loop 1",
                                            "around_a_loop 2"};

    FOR_EACH_RUNTIME ()
        for (size_t i = 0; i < COUNT_OF(scenarios); i++) {
            count_faults_with(*runtime, scenarios[i]);
            assert_team_faults(total("loop", FAULTS), THREADS * 1000);
            assert_status("loop", FAULTS, "complete");
            assert_faults(total("serial", FAULTS), 500);
        }
}

SCENARIO(marked_everywhere)
{
    begin("solve");
    for (int step = 0; step < 5; step++) {
        region_of_faults("exchange", 100);
#pragma omp parallel num_threads(THREADS)
        {
            region_of_faults("sweep", 200);
            region_of_faults("residual", 100);
            touch_pages(50);
        }
    }
    end("solve");
#pragma omp parallel num_threads(THREADS)
    region_of_faults("sweep", 300);
}

RUN_CASE(the_workers_regions_lie_beside_the_masters)
{
    FOR_EACH_RUNTIME () {
        count_faults_with(*runtime, "marked_everywhere");
        assert_equal(json_array_size(json_at(report, "regions")), 5);
        assert_equal(field("solve/sweep", "threads"), THREADS);
        assert_faults(total("solve/sweep", FAULTS), 5 * THREADS * 200);
        assert_faults(total("solve/residual", FAULTS), 5 * THREADS * 100);
        assert_faults(total("solve/exchange", FAULTS), 5 * 100);
        assert_team_faults(total("solve", FAULTS), 5 * (100 + THREADS * 350));
        assert_status("solve", FAULTS, "complete");
        assert_faults(total("sweep", FAULTS), THREADS * 300);
        assert_status("solve/sweep", FAULTS, "complete");
        assert_status("sweep", FAULTS, "complete");
    }
}

/* The master's region is open for all of the worker's, and for its unmarked work too. */
SCENARIO(different_tasks)
{
    begin("step");
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 0)
            begin("output");
#pragma omp barrier
        if (omp_get_thread_num() == 1) {
            region_of_faults("compute", 2000);
            touch_pages(1000);
        }
#pragma omp barrier
        if (omp_get_thread_num() == 0)
            end("output");
    }
    end("step");
}

RUN_CASE(nobody_works_for_a_region_inside_a_parallel_one)
{
    FOR_EACH_RUNTIME () {
        count_faults_with(*runtime, "different_tasks");
        assert_faults(total("step/output", FAULTS), 0);
        assert_faults(total("step/compute", FAULTS), 2000);
        assert_team_faults(total("step", FAULTS), 3000);
    }
}

/* The region's thread runs no task until others have run two. */
SCENARIO(tasks_of_one_thread)
{
    atomic_int finished = 0;

    if (scenario_number)
        begin("all");
#pragma omp parallel num_threads(THREADS)
#pragma omp single
    {
        begin("tasks");
        for (int i = 0; i < 8; i++) {
#pragma omp task shared(finished)
            {
                touch_pages(500);
                finished++;
            }
        }
        while (finished < 2)
            sched_yield();
#pragma omp taskwait
        end("tasks");
    }
    if (scenario_number)
        end("all");
}

RUN_CASE(a_region_around_tasks_of_other_threads_does_not_pass_for_complete)
{
    FOR_EACH_RUNTIME () {
        count_faults_with(*runtime, "tasks_of_one_thread 0");
        assert_status("tasks", FAULTS, "estimated");
        assert_true(has_note("inside each task"));
        count_faults_with(*runtime, "tasks_of_one_thread 1");
        assert_status("all/tasks", FAULTS, "estimated");
        assert_between(total("all", FAULTS), 4000 - 5, 5000);
        assert_status("all", FAULTS, "complete");
    }
}

SCENARIO(nested_teams)
{
    omp_set_max_active_levels(2);
    begin("all");
#pragma omp parallel num_threads(2)
    {
        begin("outer");
#pragma omp parallel num_threads(2)
        touch_pages(500);
        end("outer");
    }
    end("all");
}

RUN_CASE(a_region_around_a_nested_team_does_not_pass_for_complete)
{
    FOR_EACH_RUNTIME () {
        count_faults_with(*runtime, "nested_teams");
        assert_status("all/outer", FAULTS, "estimated");
        assert_true(has_note("inside the nested one"));
        assert_team_faults(total("all", FAULTS), 2000);
        assert_status("all", FAULTS, "complete");
    }
}

#ifdef HAS_SIMULATOR

SCENARIO(short_loops)
{
    for (int step = 0; step < 300; step++) {
        begin("loop");
#pragma omp parallel num_threads(THREADS)
        run_instructions(omp_get_thread_num() == 0 ? 20000 : scenario_number);
        end("loop");
    }
}

RUN_CASE(under_the_simulator_short_visits_are_exact_and_a_diff_sees_the_workers)
{
    expect(0,
           "run() { PAPI_EVENTS=PAPI_TOT_INS PAPI_OUTPUT_DIRECTORY=$1 papi_sim --standard-caches "
           "play short_loops $2; }; run old 20000; run new 60000");
    load_report("old");
    assert_near(total("loop", "PAPI_TOT_INS"), 300 * THREADS * 20000, 0.05);
    assert_status("loop", "PAPI_TOT_INS", "complete");
    expect(3, "papi_report --diff old new --fail-above 1");
}

#endif
