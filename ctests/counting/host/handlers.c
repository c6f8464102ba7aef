/* What profilers do inside an overflow handler. Each case runs in a child, so that a hang ends. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "support/child.h"

#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

#define CASE_IN_CHILD(name)            \
    static void name##_in_child(void); \
    CASE(name)                         \
    {                                  \
        in_child(name##_in_child);     \
    }                                  \
    static void name##_in_child(void)

#define HANDLER(name)                                                                        \
    static void name(int set __attribute__((unused)), void *address __attribute__((unused)), \
                     long long vector __attribute__((unused)),                               \
                     void *context __attribute__((unused)))

static int faults_code;
static volatile long long calls;
static long long handlers_total;

static int start_watching(int threshold, int flags, PAPI_overflow_handler_t handler)
{
    alarm(20);
    init_library();

    const int set = SET_OF(FAULTS);

    faults_code = code_of(FAULTS);
    assert_ok(PAPI_overflow(set, faults_code, threshold, flags, handler));
    assert_ok(PAPI_start(set));
    return set;
}

/* So that the timer never ticks, and all calls are left for PAPI_stop. */
static int start_watching_until_the_stop(int threshold, PAPI_overflow_handler_t handler)
{
    init_library();
    assert_ok(PAPI_set_opt(PAPI_DEF_ITIMER_NS, &(PAPI_option_t){.itimer.ns = INT32_MAX}));
    return start_watching(threshold, PAPI_OVERFLOW_FORCE_SW, handler);
}

HANDLER(double_the_threshold)
{
    calls++;
    handlers_total += stop_first(set);
    assert_ok(PAPI_overflow(set, faults_code, 500 << calls, 0, double_the_threshold));
    assert_ok(PAPI_start(set));
}

CASE_IN_CHILD(a_handler_may_change_its_threshold)
{
    const int set = start_watching(500, 0, double_the_threshold);

    touch_pages(5000);
    assert_equal(calls, 3);
    assert_faults(handlers_total, 500 + 1000 + 2000);
    assert_faults(handlers_total + stop_first(set), 5000);
}

HANDLER(destroy_the_set)
{
    calls++;
    assert_ok(PAPI_stop(set, NULL));
    drop_set(set);
}

CASE_IN_CHILD(a_handler_may_destroy_its_set)
{
    int set = start_watching(100, 0, destroy_the_set);

    touch_pages(500);
    assert_equal(calls, 1);
    assert_code(PAPI_num_events(set), PAPI_ENOEVST);

    set = start_watching_until_the_stop(100, destroy_the_set);
    touch_pages(500);
    assert_code(PAPI_stop(set, NULL), PAPI_ENOEVST);
    assert_equal(calls, 2);
}

HANDLER(shut_down)
{
    calls++;
    PAPI_shutdown();
}

CASE_IN_CHILD(a_handler_may_shut_the_library_down)
{
    start_watching(100, 0, shut_down);
    touch_pages(500);
    assert_equal(calls, 1);
    assert_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
}

static sigjmp_buf way_out;

HANDLER(jump_out)
{
    calls++;
    siglongjmp(way_out, 1);
}

CASE_IN_CHILD(a_handler_may_leave_by_a_long_jump)
{
    const int set = start_watching(500, 0, jump_out);

    if (sigsetjmp(way_out, 1) == 0)
        touch_pages(2000);
    assert_equal(calls, 1);
    assert_faults(stop_first(set), 500);
    drop_set(set);
}

static sem_t has_entered;
static sem_t may_return;

HANDLER(wait_in_the_handler)
{
    calls++;
    sem_post(&has_entered);
    while (sem_wait(&may_return) != 0)
        continue;
}

static void *overflow_and_wait(void *unused)
{
    start_watching(100, 0, wait_in_the_handler);
    touch_pages(500);
    return unused;
}

CASE_IN_CHILD(shutdown_does_not_wait_for_another_threads_handler)
{
    pthread_t thread;

    sem_init(&has_entered, 0, 0);
    sem_init(&may_return, 0, 0);
    assert_equal(pthread_create(&thread, NULL, overflow_and_wait, NULL), 0);
    assert_equal(sem_wait(&has_entered), 0);
    PAPI_shutdown();
    sem_post(&may_return);
    assert_equal(pthread_join(thread, NULL), 0);
    assert_equal(calls, 1);
}

HANDLER(stop_and_start)
{
    calls++;
    handlers_total += stop_first(set);
    assert_ok(PAPI_start(set));
}

CASE_IN_CHILD(a_set_is_stopped_although_its_last_overflow_restarts_it)
{
    const int set = start_watching_until_the_stop(100, stop_and_start);

    touch_pages(500);

    const long long rest = stop_first(set);

    assert_equal(calls, 1);
    assert_equal(state_of(set), PAPI_STOPPED | PAPI_OVERFLOWING);
    assert_faults(handlers_total + rest, 500);
}

HANDLER(accumulate)
{
    calls++;
    assert_equal(state_of(set), PAPI_RUNNING | PAPI_OVERFLOWING);
    assert_ok(PAPI_accum(set, &handlers_total));
}

CASE_IN_CHILD(what_the_last_overflows_accumulate_is_not_counted_twice)
{
    const int set = start_watching_until_the_stop(200, accumulate);

    touch_pages(1000);

    const long long rest = stop_first(set);

    assert_faults(handlers_total + rest, 1000);
    assert_equal(calls, (handlers_total + rest) / 200);
}
