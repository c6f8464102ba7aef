/* What holds only in the guest, where one instruction takes one cycle and the tests are root. */
#include "counting/pmu/loop.h"
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "support/child.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* The emulator counts only two events, so these are its instructions under many names. The driver
 * ignores the bits above the event's number. */
static int add_instructions(int set, unsigned first, unsigned count)
{
    for (unsigned i = first; i < first + count; i++)
        add_raw_events(set, (i + 1) << 16 | 0x08, 1);
    return set;
}

CASE(twelve_multiplexed_events_are_each_within_two_per_mille)
{
    enum { EVENTS = 12, LENGTH = 100000000 };
    long long values[EVENTS];
    PAPIX_quality_t quality[EVENTS];
    double worst = 0;

    init_library();

    const int set = add_instructions(ADD(multiplexed_set(), "PAPI_TOT_INS"), 0, EVENTS - 1);

    assert_ok(PAPI_start(set));
    run_instructions(LENGTH);
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(PAPIX_read(set, values, quality));
    for (size_t i = 0; i < EVENTS; i++) {
        worst = fmax(worst, fabs((double)values[i] / LENGTH - 1));
        assert_equal(quality[i].status, PAPIX_ESTIMATED);
        assert_near(quality[i].share, 0.5, 0.2);
    }
    print_message("worst error: %.3f%%\n", 100 * worst);
    assert_true(worst <= 0.002);
}

CASE(a_region_shorter_than_a_turn_marks_the_events_that_it_missed)
{
    enum { EVENTS = 12 };
    long long values[EVENTS];
    PAPIX_quality_t quality[EVENTS];
    int not_counted = 0;

    init_library();

    const int set = add_instructions(multiplexed_set(), 0, EVENTS);

    assert_ok(PAPI_start(set));
    run_instructions(1000000);
    assert_ok(PAPIX_read(set, values, quality));
    for (size_t i = 0; i < EVENTS; i++) {
        not_counted += quality[i].status == PAPIX_NOT_COUNTED;
        assert_true(values[i] > 0 || quality[i].status != PAPIX_MEASURED);
    }
    assert_true(not_counted >= 4);
}

CASE(what_does_not_fit_the_seven_counters_is_refused)
{
    init_library();
    assert_equal(PAPI_num_hwctrs(), 7);

    const int full = add_instructions(empty_set(), 0, 6);
    const int other = SET_OF("PAPI_TOT_INS");

    assert_refused(PAPI_add_event(full, PAPI_TOT_INS), PAPI_ECNFLCT, "PAPI_TOT_INS");
    assert_ok(PAPI_start(ADD(full, "PAPI_TOT_CYC")));
    assert_code(PAPI_start(other), PAPI_ECNFLCT);
    run_instructions(10000000);
    assert_near(stop_first(full), 10000000, 0.002);
    assert_ok(PAPI_start(other));
    run_instructions(10000000);
    assert_near(stop_first(other), 10000000, 0.0001);
}

CASE(user_and_kernel_mode_add_up)
{
    long long values[3];

    init_library();

    const int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_INS:k=1", "PAPI_TOT_INS:u=1:k=1");

    assert_ok(PAPI_start(set));
    touch_pages(200);
    run_instructions(1000000);
    assert_ok(PAPI_stop(set, values));
    assert_near(values[0], 1000000, 0.005);
    assert_true(values[1] > 200 * 500);
    assert_between(values[2] - values[0] - values[1], -100, 100);
}

static long long overflows;
static long long in_the_loop;

static void count_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)vector, (void)context;
    overflows++;
    in_the_loop += (uintptr_t)address - (uintptr_t)run_instructions < 64;
}

/* The emulator raises the interrupt for cycles on time, and for instructions late. */
CASE(overflow_calls_equal_the_count_over_the_threshold)
{
    enum { LENGTH = 20000000 };
    static const int thresholds[] = {20000, 1000000};
    static const int codes[] = {PAPI_TOT_INS, PAPI_TOT_CYC};

    init_library();
    for (size_t i = 0; i < COUNT_OF(thresholds) * COUNT_OF(codes); i++) {
        const int set = SET_OF("PAPI_TOT_INS", "PAPI_TOT_CYC");
        long long values[2];

        overflows = in_the_loop = 0;
        assert_ok(PAPI_overflow(set, codes[i % 2], thresholds[i / 2], 0, count_overflow));
        assert_ok(PAPI_start(set));
        run_instructions(LENGTH);
        assert_ok(PAPI_stop(set, values));
        assert_equal(overflows, values[i % 2] / thresholds[i / 2]);
        assert_true(in_the_loop >= overflows * (codes[i % 2] == PAPI_TOT_CYC ? 95 : 50) / 100);
        assert_between(values[0], LENGTH, LENGTH + 2000 + 1000 * overflows);
        drop_set(set);
    }
}

/* The caller frees the warnings. */
static char *overflow_on_cycles(int threshold, long long length, long long *cycles)
{
    const int set = SET_OF("PAPI_TOT_CYC");

    assert_ok(PAPI_overflow(set, PAPI_TOT_CYC, threshold, 0, count_overflow));
    capture_stderr_begin();
    assert_ok(PAPI_start(set));
    run_instructions(length);
    *cycles = stop_first(set);
    drop_set(set);
    return capture_stderr_end();
}

CASE(a_count_that_the_kernel_has_throttled_gets_a_warning)
{
    enum { LENGTH = 40000000 };
    long long rare, frequent;

    init_library();
    write_file("/proc/sys/kernel", "perf_event_max_sample_rate", "5000");

    char *silence = overflow_on_cycles(1000000, LENGTH, &rare);
    char *warning = overflow_on_cycles(50000, LENGTH, &frequent);

    write_file("/proc/sys/kernel", "perf_event_max_sample_rate", "100000");
    assert_near(rare, LENGTH, 0.001);
    assert_string_equal(silence, "");
    assert_true(frequent < LENGTH / 2);
    assert_contains(warning, "counts may be too low");
    free(silence);
    free(warning);
}

CASE(profil_finds_the_loop)
{
    uint32_t buckets[16] = {0};
    long long samples = 0;

    init_library();

    const int set = SET_OF("PAPI_TOT_CYC");

    assert_ok(PAPI_profil(buckets, sizeof buckets, (void *)(uintptr_t)run_instructions, 32768, set,
                          PAPI_TOT_CYC, 100000, PAPI_PROFIL_BUCKET_32));
    assert_ok(PAPI_start(set));
    run_instructions(10000000);

    const long long due = stop_first(set) / 100000;

    for (size_t i = 0; i < COUNT_OF(buckets); i++)
        samples += buckets[i];
    assert_between(samples, due - 1, due);
}

static void count_alone(void)
{
    init_library();

    const int set = SET_OF("PAPI_TOT_INS");

    assert_ok(PAPI_start(set));
    run_instructions(3000000);
    assert_near(stop_first(set), 3000000, 0.0001);
    PAPI_shutdown();
}

/* The child lacks the parent's mapped pages. */
CASE(parent_and_child_count_apart)
{
    init_library();

    const int set = SET_OF("PAPI_TOT_INS");

    assert_ok(PAPI_start(set));
    in_child(count_alone);
    run_instructions(5000000);
    assert_near(stop_first(set), 5000000, 0.002);
}

static void count_past_the_limit_on_locked_memory(void)
{
    const uid_t nobody = 65534;
    int sets[40];

    assert_equal(setrlimit(RLIMIT_MEMLOCK, &(struct rlimit){0, 0}), 0);
    assert_equal(setuid(nobody), 0);
    init_library();
    assert_code(PAPI_query_named_event("PAPI_TOT_INS:k=1"), PAPI_EPERM);
    /* 160 pages, of the 129 that perf_event_mlock_kb allows. */
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        sets[i] = add_instructions(empty_set(), 0, 4);
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        assert_ok(PAPI_start(sets[i]));
        run_instructions(100000);
        assert_near(stop_first(sets[i]), 100000, 0.01);
    }
}

CASE(an_ordinary_user_counts_on_past_the_limit_on_locked_memory)
{
    in_child(count_past_the_limit_on_locked_memory);
}

CASE(counts_are_right_with_user_access_off_as_it_is_by_default)
{
    write_file("/proc/sys/kernel", "perf_user_access", "0");
    init_library();

    const bool is_fast = PAPI_get_component_info(0)->fast_counter_read;

    count_alone();
    write_file("/proc/sys/kernel", "perf_user_access", "1");
    assert_false(is_fast);
}
