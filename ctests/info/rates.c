/* The rate calls and PAPI 5's counter calls, on a fake Skylake. None of them needs init. */
#include "fake/fake_kernel.h"
#include "support/child.h"
#include "support/testing.h"

#include <papix.h>
#include <pthread.h>
#include <unistd.h>

enum {
    CYCLES = 0x3c,
    INSTRUCTIONS = 0xc0,
    BRANCHES = 0xc4,
    REFERENCE_CYCLES = 0x300,
    SCALAR_FLOPS = 0x03c7,
    PAIRS_OF_DOUBLES = 0x04c7
};

struct rate {
    float real_time, cpu_time, value;
    long long count;
};

#define RESULTS(rate) &(rate).real_time, &(rate).cpu_time, &(rate).count, &(rate).value

static int boot(void **state)
{
    (void)state;
    fake_boot(&fake_skylake);
    return 0;
}

static int shut_down(void **state)
{
    (void)state;
    PAPI_shutdown();
    return fake_statistics().open_events != 0;
}

static void run(uint64_t instructions, uint64_t cycles)
{
    fake_occur("cpu", INSTRUCTIONS, instructions);
    fake_occur("cpu", CYCLES, cycles);
}

static void assert_zeroes(struct rate rate)
{
    assert_true(rate.real_time == 0 && rate.cpu_time == 0 && rate.value == 0);
    assert_equal(rate.count, 0);
}

TEST(ipc_starts_with_zeroes_and_then_covers_each_interval)
{
    struct rate rate = {1, 1, 1, 1};

    assert_ok(PAPI_ipc(RESULTS(rate)));
    assert_zeroes(rate);
    run(3000, 2000);
    usleep(20000);
    assert_ok(PAPI_ipc(RESULTS(rate)));
    assert_equal(rate.count, 3000);
    assert_near(rate.value, 1.5, 0);
    assert_true(rate.real_time >= 0.02F && rate.cpu_time < rate.real_time - 0.015F);
    run(100, 400);
    assert_ok(PAPI_ipc(RESULTS(rate)));
    assert_equal(rate.count, 100);
    assert_near(rate.value, 0.25, 0);
}

TEST(flops_are_millions_for_each_second_of_cpu_time)
{
    struct rate rate;

    assert_ok(PAPI_flops_rate(PAPI_FP_OPS, RESULTS(rate)));
    fake_occur("cpu", SCALAR_FLOPS, 1000);
    fake_occur("cpu", PAIRS_OF_DOUBLES, 500);
    assert_ok(PAPI_flops_rate(PAPI_FP_OPS, RESULTS(rate)));
    assert_equal(rate.count, 2000);
    assert_near(rate.value, 2000 / 1e6 / rate.cpu_time, 1e-5);
}

TEST(another_call_or_event_starts_over)
{
    struct rate rate;

    assert_ok(PAPI_flops_rate(PAPI_FP_OPS, RESULTS(rate)));
    fake_occur("cpu", PAIRS_OF_DOUBLES, 500);
    assert_ok(PAPI_flops_rate(PAPI_DP_OPS, RESULTS(rate)));
    assert_zeroes(rate);
    fake_occur("cpu", PAIRS_OF_DOUBLES, 7);
    assert_ok(PAPI_flops_rate(PAPI_DP_OPS, RESULTS(rate)));
    assert_equal(rate.count, 14);
    assert_ok(PAPI_flips_rate(PAPI_FP_INS, RESULTS(rate)));
    assert_zeroes(rate);
    fake_occur("cpu", SCALAR_FLOPS, 9);
    assert_ok(PAPI_flips_rate(PAPI_FP_INS, RESULTS(rate)));
    assert_equal(rate.count, 9);
}

TEST(a_refused_call_leaves_the_running_rate)
{
    struct rate rate;
    long long unused;

    assert_ok(PAPI_ipc(RESULTS(rate)));
    run(10, 10);
    assert_code(PAPI_flops_rate(PAPI_TOT_INS, RESULTS(rate)), PAPI_ENOEVNT);
    assert_code(PAPI_flips_rate(PAPI_FP_OPS, RESULTS(rate)), PAPI_ENOEVNT);
    assert_code(PAPI_ipc(NULL, &rate.cpu_time, &rate.count, &rate.value), PAPI_EINVAL);
    assert_code(PAPI_epc(PAPI_BTAC_M | 0x7f, &rate.real_time, &rate.cpu_time, &unused, &unused,
                         &rate.count, &rate.value),
                PAPI_ENOEVNT);
    assert_ok(PAPI_ipc(RESULTS(rate)));
    assert_equal(rate.count, 10);
}

static void check_epc(int code, long long events, long long expected_reference)
{
    struct rate rate;
    long long reference;
    long long core;

    assert_ok(PAPI_epc(code, &rate.real_time, &rate.cpu_time, &reference, &core, &rate.count,
                       &rate.value));
    run(800, 400);
    fake_occur("cpu", BRANCHES, 100);
    fake_occur("cpu", REFERENCE_CYCLES, 300);
    assert_ok(PAPI_epc(code, &rate.real_time, &rate.cpu_time, &reference, &core, &rate.count,
                       &rate.value));
    assert_equal(rate.count, events);
    assert_equal(core, 400);
    assert_equal(reference, expected_reference);
    assert_near(rate.value, (double)events / 400, 0);
}

TEST(epc_takes_any_event_even_cycles)
{
    check_epc(0, 800, 300);
    check_epc(PAPI_BR_INS, 100, 300);
    check_epc(PAPI_TOT_CYC, 400, 300);
    check_epc(PAPI_REF_CYC, 300, 300);
}

TEST(epc_works_without_reference_cycles)
{
    fake_boot(&fake_cortex_a57);

    struct rate rate;
    long long reference = -1;
    long long core;

    for (int call = 0; call < 2; call++) {
        fake_occur("armv8_cortex_a57", 0x08, 30);
        fake_occur("armv8_cortex_a57", 0x11, 60);
        assert_ok(PAPI_epc(0, &rate.real_time, &rate.cpu_time, &reference, &core, &rate.count,
                           &rate.value));
    }
    assert_equal(reference, 0);
    assert_near(rate.value, 0.5, 0);
}

TEST(with_no_pmu_the_reason_is_given)
{
    struct rate rate;

    fake_boot(&fake_no_pmu);
    assert_code(PAPI_ipc(RESULTS(rate)), PAPI_ENOEVNT);
    assert_contains(PAPIX_last_error(), "no PMU");
    assert_code(PAPI_rate_stop(), PAPI_ENOEVNT);
}

TEST(rate_stop_and_shutdown_end_the_counting)
{
    struct rate rate;

    assert_ok(PAPI_ipc(RESULTS(rate)));
    assert_ok(PAPI_rate_stop());
    assert_equal(fake_statistics().open_events, 0);
    assert_code(PAPI_rate_stop(), PAPI_ENOEVNT);
    assert_ok(PAPI_ipc(RESULTS(rate)));
    run(5, 5);
    PAPI_shutdown();
    assert_ok(PAPI_ipc(RESULTS(rate)));
    assert_zeroes(rate);
}

static void *measure_own_ipc(void *result)
{
    struct rate *rate = result;

    PAPI_ipc(RESULTS(*rate));
    run(70, 10);
    PAPI_ipc(RESULTS(*rate));
    return NULL;
}

TEST(each_thread_has_its_own_rate_which_goes_with_it)
{
    struct rate own;
    struct rate other = {0};
    pthread_t thread;

    assert_ok(PAPI_ipc(RESULTS(own)));
    run(20, 10);

    const size_t open_events = fake_statistics().open_events;

    assert_equal(pthread_create(&thread, NULL, measure_own_ipc, &other), 0);
    assert_equal(pthread_join(thread, NULL), 0);
    assert_equal(fake_statistics().open_events, open_events);
    assert_ok(PAPI_ipc(RESULTS(own)));
    assert_equal(own.count, 20);
    assert_equal(other.count, 70);
}

static void start_afresh(void)
{
    struct rate rate;

    assert_code(PAPI_rate_stop(), PAPI_ENOEVNT);
    assert_ok(PAPI_ipc(RESULTS(rate)));
    assert_zeroes(rate);
}

TEST(a_forked_child_starts_afresh)
{
    struct rate rate;

    assert_ok(PAPI_ipc(RESULTS(rate)));
    run(20, 10);
    in_child(start_afresh);
    assert_ok(PAPI_ipc(RESULTS(rate)));
    assert_equal(rate.count, 20);
}

TEST(papi_5_rates_give_totals_and_end_with_stop_counters)
{
    struct rate first;
    struct rate second;

    assert_ok(PAPI_flops(RESULTS(first)));
    fake_occur("cpu", SCALAR_FLOPS, 1000);
    assert_ok(PAPI_flops(RESULTS(first)));
    assert_ok(PAPI_flops(RESULTS(second)));
    assert_equal(first.count, 1000);
    assert_equal(second.count, 1000);
    assert_true(first.value > 0 && second.value == 0 && second.real_time > first.real_time);
    assert_ok(PAPI_stop_counters(NULL, 0));
    assert_ok(PAPI_flips(RESULTS(first)));
    fake_occur("cpu", SCALAR_FLOPS, 3);
    assert_ok(PAPI_flips(RESULTS(first)));
    assert_equal(first.count, 3);
}

TEST(papi_5_counters_reset_at_each_read)
{
    int codes[] = {PAPI_TOT_INS, PAPI_TOT_CYC};
    long long values[] = {-1, -1, -1};

    assert_equal(PAPI_num_counters(), 7);
    assert_ok(PAPI_start_counters(codes, 2));
    run(10, 20);
    assert_ok(PAPI_read_counters(values, 3));
    assert_memory_equal(values, ((long long[]){10, 20, -1}), sizeof values);
    run(1, 2);
    assert_ok(PAPI_accum_counters(values, 2));
    assert_memory_equal(values, ((long long[]){11, 22, -1}), sizeof values);
    run(3, 4);
    assert_ok(PAPI_stop_counters(values, 2));
    assert_memory_equal(values, ((long long[]){3, 4, -1}), sizeof values);
    assert_equal(fake_statistics().open_events, 0);
}

TEST(papi_5_counters_refuse_misuse_and_run_on)
{
    int codes[] = {PAPI_TOT_INS, PAPI_TOT_CYC};
    long long values[2];

    assert_code(PAPI_read_counters(values, 2), PAPI_ENOTRUN);
    assert_code(PAPI_stop_counters(values, 2), PAPI_ENOTRUN);
    assert_code(PAPI_start_counters(NULL, 2), PAPI_EINVAL);
    assert_code(PAPI_start_counters(codes, 0), PAPI_EINVAL);
    assert_code(PAPI_start_counters((int[]){PAPI_TOT_INS, PAPI_TOT_INS}, 2), PAPI_ECNFLCT);
    assert_ok(PAPI_start_counters(codes, 2));
    run(10, 20);
    assert_code(PAPI_start_counters(codes, 2), PAPI_EISRUN);
    assert_code(PAPI_read_counters(values, 1), PAPI_EINVAL);
    assert_code(PAPI_stop_counters(NULL, 2), PAPI_EINVAL);
    assert_ok(PAPI_stop_counters(values, 2));
    assert_equal(values[1], 20);
}

#define ON_SKYLAKE(name) cmocka_unit_test_setup_teardown(name, boot, shut_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_SKYLAKE(ipc_starts_with_zeroes_and_then_covers_each_interval),
        ON_SKYLAKE(flops_are_millions_for_each_second_of_cpu_time),
        ON_SKYLAKE(another_call_or_event_starts_over),
        ON_SKYLAKE(a_refused_call_leaves_the_running_rate),
        ON_SKYLAKE(epc_takes_any_event_even_cycles),
        ON_SKYLAKE(epc_works_without_reference_cycles),
        ON_SKYLAKE(with_no_pmu_the_reason_is_given),
        ON_SKYLAKE(rate_stop_and_shutdown_end_the_counting),
        ON_SKYLAKE(each_thread_has_its_own_rate_which_goes_with_it),
        ON_SKYLAKE(a_forked_child_starts_afresh),
        ON_SKYLAKE(papi_5_rates_give_totals_and_end_with_stop_counters),
        ON_SKYLAKE(papi_5_counters_reset_at_each_read),
        ON_SKYLAKE(papi_5_counters_refuse_misuse_and_run_on),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
