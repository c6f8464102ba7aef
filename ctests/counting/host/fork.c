/* A child counts for itself and never disturbs its parent. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "support/child.h"
#include "support/files.h"

#include <stdatomic.h>
#include <unistd.h>

static atomic_bool is_over;
static int parents_set;
static size_t descriptors_before_init;

static void count_own_faults(void)
{
    alarm(20);
    init_library();

    const int set = SET_OF(FAULTS);

    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_faults(stop_first(set), 500);
}

static void *ask_without_init(void *unused)
{
    while (!atomic_load(&is_over))
        assert_non_null(PAPI_get_component_info(0));
    return unused;
}

/* The first case, so that the process has never been initialised. */
CASE(a_child_counts_although_another_thread_was_in_the_library_before_init)
{
    pthread_t busy;

    assert_non_null(PAPI_get_component_info(0));
    assert_equal(pthread_create(&busy, NULL, ask_without_init, NULL), 0);
    for (int i = 0; i < 10; i++)
        in_child(count_own_faults);
    atomic_store(&is_over, true);
    assert_equal(pthread_join(busy, NULL), 0);
    atomic_store(&is_over, false);
}

static void use_the_parents_set(void)
{
    long long value;

    assert_code(PAPI_read(parents_set, &value), PAPI_ENOEVST);
    assert_code(PAPI_reset(parents_set), PAPI_ENOEVST);
    assert_code(PAPI_stop(parents_set, &value), PAPI_ENOEVST);
    assert_code(PAPI_cleanup_eventset(parents_set), PAPI_ENOEVST);
    assert_equal(count_open_descriptors(), descriptors_before_init);
}

static void shut_down_and_count(void)
{
    PAPI_shutdown();
    count_own_faults();
    PAPI_shutdown();
}

static void init_and_count(void)
{
    init_library();
    assert_code(PAPI_num_events(parents_set), PAPI_ENOEVST);
    count_own_faults();
}

CASE(nothing_that_a_child_does_stops_the_parents_counters)
{
    void (*const children[])(void) = {use_the_parents_set, shut_down_and_count, init_and_count};

    descriptors_before_init = count_open_descriptors();
    init_library();
    parents_set = SET_OF(FAULTS);
    for (size_t i = 0; i < COUNT_OF(children); i++) {
        assert_ok(PAPI_start(parents_set));
        touch_pages(1000);
        in_child(children[i]);
        touch_pages(1000);
        assert_faults(stop_first(parents_set), 2000);
    }
}

CASE(no_descriptor_survives_exec)
{
    const char *const list[] = {"ls", "-l", "/proc/self/fd/", NULL};

    init_library();
    assert_ok(PAPI_start(SET_OF(FAULTS, TASK_CLOCK)));

    /* posix_spawn runs no fork handler, so this tests the descriptors' own flag. */
    struct program_result result = run_program(list);

    assert_contains(result.out, "/dev/null");
    assert_null(strstr(result.out, "perf_event"));
    assert_null(strstr(result.out, "/sys/"));
    program_result_free(&result);
}

static void *stay_in_the_library(void *unused)
{
    while (!atomic_load(&is_over)) {
        const int set = SET_OF(FAULTS, TASK_CLOCK);

        assert_ok(PAPI_lock(PAPI_USR1_LOCK));
        assert_ok(PAPI_start(set));
        assert_ok(PAPI_stop(set, NULL));
        assert_ok(PAPI_unlock(PAPI_USR1_LOCK));
        drop_set(set);
    }
    return unused;
}

static void count_and_lock(void)
{
    count_own_faults();
    assert_ok(PAPI_lock(PAPI_USR1_LOCK));
    assert_ok(PAPI_unlock(PAPI_USR1_LOCK));
    PAPI_shutdown();
    assert_equal(count_open_descriptors(), descriptors_before_init);
}

CASE(a_child_counts_although_another_thread_was_in_the_library_at_the_fork)
{
    pthread_t busy;

    descriptors_before_init = count_open_descriptors();
    init_library();
    assert_ok(PAPI_start(SET_OF(FAULTS)));
    assert_equal(pthread_create(&busy, NULL, stay_in_the_library, NULL), 0);
    for (int i = 0; i < 40; i++)
        in_child(count_and_lock);
    atomic_store(&is_over, true);
    assert_equal(pthread_join(busy, NULL), 0);
}

static void list_and_unregister(void)
{
    int count;

    init_library();
    assert_ok(PAPI_list_threads(NULL, &count));
    assert_equal(count, 1);
    assert_ok(PAPI_unregister_thread());
}

CASE(init_registers_a_childs_thread_as_it_does_the_parents)
{
    init_library();
    in_child(list_and_unregister);
    list_and_unregister();
}
