/* Whose work a set counts: attach, inherit, whole processes and CPUs. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "support/child.h"

#include <sched.h>
#include <unistd.h>

static void check_attaching_to(struct worker *worker)
{
    const int set = SET_OF(FAULTS);

    assert_ok(PAPI_attach(set, (unsigned long)worker->id));
    assert_code(PAPI_attach(set, (unsigned long)worker->id), PAPI_EINVAL);
    worker_touch_pages(worker, 500);
    assert_ok(PAPI_start(set));
    assert_equal(state_of(set), PAPI_RUNNING | PAPI_ATTACHED);
    touch_pages(500);
    worker_touch_pages(worker, 1000);
    assert_faults(read_first(set), 1000);
    worker_touch_pages(worker, 1000);
    worker_end(worker);
    assert_faults(read_first(set), 2000);
    assert_faults(stop_first(set), 2000);

    assert_ok(PAPI_detach(set));
    assert_ok(PAPI_start(set));
    assert_equal(state_of(set), PAPI_RUNNING);
    touch_pages(500);
    assert_faults(stop_first(set), 500);
}

CASE(an_attached_thread_is_counted_even_after_it_exits)
{
    struct worker worker;

    init_library();
    worker_start_thread(&worker);
    check_attaching_to(&worker);
}

CASE(an_attached_process_is_counted_even_after_it_exits)
{
    struct worker worker;

    init_library();
    worker_start_process(&worker);
    check_attaching_to(&worker);
}

CASE(attaching_to_a_task_that_is_gone_changes_nothing)
{
    struct worker worker;

    init_library();
    worker_start_process(&worker);
    worker_end(&worker);

    const int set = SET_OF(FAULTS);

    assert_refused(PAPI_attach(set, (unsigned long)worker.id), PAPI_ESYS, "no thread or process");
    assert_code(PAPI_attach(empty_set(), (unsigned long)worker.id), PAPI_ESYS);
    assert_equal(state_of(set), PAPI_STOPPED);
    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_faults(stop_first(set), 500);
}

/* A new thread or process has faults of its own. */
#define assert_faults_of_new_tasks(value, pages, tasks) \
    assert_between(value, pages, (pages) + STRAY_FAULTS * ((tasks) + 1))

CASE(later_threads_and_children_are_left_out_by_default)
{
    init_library();

    const int set = SET_OF(FAULTS);

    assert_ok(PAPI_start(set));
    touch_pages_in_new_thread(2000);
    touch_pages_in_new_process(2000);
    assert_faults_of_new_tasks(stop_first(set), 0, 2);
}

CASE(inheritance_may_be_set_after_the_events_and_a_restart_forgets_old_threads)
{
    long long values[2];

    init_library();

    const int set = SET_OF(FAULTS, MINOR_FAULTS);

    assert_ok(set_inherit(set, PAPI_INHERIT_ALL));
    for (int run = 0; run < 2; run++) {
        assert_ok(PAPI_start(set));
        touch_pages(2000);
        touch_pages_in_new_thread(2000);
        touch_pages_in_new_process(2000);
        assert_ok(PAPI_stop(set, values));
        assert_faults_of_new_tasks(values[0], 6000, 2);
        assert_faults_of_new_tasks(values[1], 6000, 2);
    }
    assert_ok(PAPI_start(set));
    touch_pages_in_new_thread(2000);
    assert_ok(PAPI_reset(set));
    assert_faults(stop_first(set), 0);
}

static void check_whole_process(int set, struct worker *older)
{
    worker_touch_pages(older, 2000);
    assert_ok(PAPI_start(set));
    touch_pages(2000);
    worker_touch_pages(older, 2000);
    touch_pages_in_new_thread(2000);
    assert_faults_of_new_tasks(read_first(set), 6000, 2);
    worker_end(older);
    touch_pages_in_new_process(4000);
    assert_faults_of_new_tasks(stop_first(set), 6000, 3);
}

CASE(a_process_set_counts_old_and_new_threads_but_no_children)
{
    struct worker older;

    init_library();
    worker_start_thread(&older);

    const int set = SET_OF(FAULTS);

    assert_ok(set_granularity(set, PAPI_GRN_PROC));
    check_whole_process(set, &older);
}

CASE(a_process_set_counts_a_thread_born_between_add_and_start)
{
    struct worker older;

    init_library();
    assert_ok(PAPI_set_granularity(PAPI_GRN_PROC));

    const int set = SET_OF(FAULTS, TASK_CLOCK);

    worker_start_thread(&older);
    check_whole_process(set, &older);
}

static void move_to(int cpu)
{
    cpu_set_t only;

    CPU_ZERO(&only);
    CPU_SET((unsigned)cpu, &only);
    assert_equal(sched_setaffinity(0, sizeof only, &only), 0);
}

/* Ends the child process, as skipped, unless it may use two CPUs. */
static void find_two_cpus(int cpus[2])
{
    cpu_set_t allowed;
    size_t found = 0;

    assert_equal(sched_getaffinity(0, sizeof allowed, &allowed), 0);
    for (unsigned cpu = 0; cpu < CPU_SETSIZE && found < 2; cpu++)
        if (CPU_ISSET(cpu, &allowed))
            cpus[found++] = (int)cpu;
    if (found < 2)
        _exit(EXIT_SKIPPED);
}

static void count_on_one_cpu(void)
{
    int cpus[2];
    long long value;
    PAPIX_quality_t quality;

    find_two_cpus(cpus);
    init_library();

    const int set = SET_OF(FAULTS);

    assert_ok(attach_to_cpu(set, (unsigned)cpus[1]));
    move_to(cpus[0]);
    assert_ok(PAPI_start(set));
    touch_pages(2000);
    assert_reads(set, 0);
    move_to(cpus[1]);
    touch_pages(1000);
    move_to(cpus[0]);
    touch_pages(2000);
    assert_ok(PAPIX_read(set, &value, &quality));
    assert_faults(value, 1000);
    assert_equal(quality.status, PAPIX_MEASURED);
}

CASE(a_thread_attached_to_a_cpu_counts_only_there_and_is_not_scaled)
{
    in_child(count_on_one_cpu);
}

static void count_a_whole_cpu(void)
{
    move_to(sched_getcpu());
    init_library();

    const int set = SET_OF(FAULTS);

    assert_ok(set_granularity(set, PAPI_GRN_SYS));
    assert_ok(PAPI_start(set));
    touch_pages_in_new_process(3000);
    assert_true(stop_first(set) >= 3000); /* Other programs add theirs. */
}

CASE(a_system_set_counts_other_processes_on_the_callers_cpu)
{
    if (!kernel_counts_cpus())
        skip();
    in_child(count_a_whole_cpu);
}

CASE(events_can_be_removed_after_the_attached_task_is_gone)
{
    struct worker worker;

    init_library();
    worker_start_process(&worker);

    int set = SET_OF(FAULTS, MINOR_FAULTS, MAJOR_FAULTS);

    assert_ok(PAPI_attach(set, (unsigned long)worker.id));
    worker_end(&worker);
    assert_ok(PAPI_remove_named_event(set, MINOR_FAULTS));
    assert_code(PAPI_start(set), PAPI_ESYS);
    assert_ok(PAPI_remove_named_event(set, MAJOR_FAULTS));
    assert_ok(PAPI_detach(set));
    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_faults(stop_first(set), 500);
}
