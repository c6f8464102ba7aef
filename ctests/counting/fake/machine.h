/* What the tests on the fake kernel share. Most use the Cortex-A57: six counters, and one more for
 * cycles. */
#ifndef PAPILLON_COUNTING_FAKE_MACHINE_H
#define PAPILLON_COUNTING_FAKE_MACHINE_H

#include "counting/shared/sets.h"
#include "fake/fake_kernel.h"

#define A57 "armv8_cortex_a57"

enum {
    A57_COUNTERS = 6,
    A57_L1D_REFILLS = 0x03,
    A57_L1D_ACCESSES = 0x04,
    A57_INSTRUCTIONS = 0x08,
    A57_CYCLES = 0x11,
    X86_INSTRUCTIONS = 0xc0,
    RAW = 0x100, /* From here on, raw events that mean nothing and that every PMU accepts. */
    TURN = FAKE_ROTATION_NS
};

static inline void boot(const struct fake_machine *machine)
{
    PAPI_shutdown();
    fake_boot(machine);
}

static inline void boot_and_init(const struct fake_machine *machine)
{
    boot(machine);
    init_library();
}

static inline unsigned long perf_calls(void)
{
    const struct fake_statistics statistics = fake_statistics();
    unsigned long sum = 0;

    for (size_t i = 0; i < FAKE_CALLS; i++)
        sum += statistics.calls[i];
    return sum;
}

static inline size_t enabled_events(void)
{
    struct fake_event_view views[64];
    const size_t count = fake_list_events(views, COUNT_OF(views));
    size_t enabled = 0;

    assert_true(count <= COUNT_OF(views));
    for (size_t i = 0; i < count; i++)
        enabled += views[i].is_enabled;
    return enabled;
}

/* Other programs take that many of the A57's counters. */
static inline void take_counters(unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        fake_pin_foreign(A57, 0x900 + i);
}

/* Starts the set, whose first event must count that raw event, and stops it. */
static inline void check_that_it_counts(int set, const char *pmu, uint64_t config)
{
    assert_ok(PAPI_start(set));
    fake_occur(pmu, config, 1234);
    assert_equal(stop_first(set), 1234);
}

#endif
