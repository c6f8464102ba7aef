/* The founding families, with the checks and the counter allocation of their Linux drivers. These
 * models share no table with the library's back ends. */
#include "fake/fake_kernel.h"

#include <errno.h>

#define HARDWARE(name, raw)                                 \
    {                                                       \
        true, PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name, raw \
    }
#define FIXED(number) (UINT64_C(1) << (FAKE_FIRST_FIXED + (number)))
#define CPU_PMU .name = "cpu", .type = PERF_TYPE_RAW

/* ---- NetBurst: on hyperthread 0 an event has one ESCR, and takes its first free counter. ---- */

enum escr {
    ALF0,
    BPU0,
    BSU0,
    BSU1,
    CRU0,
    CRU2,
    DAC0,
    FIRM0,
    FSB0,
    FSB1,
    ITLB0,
    MOB0,
    MS0,
    PMH0,
    RAT0,
    SAAT0,
    TBPU0,
    TC0
};

static const uint64_t escr_counters[] = {
    [BPU0] = 0x1,     [BSU0] = 0x1,     [FSB0] = 0x1,    [ITLB0] = 0x1,   [MOB0] = 0x1,
    [PMH0] = 0x1,     [BSU1] = 0x4,     [FSB1] = 0x4,    [MS0] = 0x30,    [TBPU0] = 0x30,
    [TC0] = 0x30,     [DAC0] = 0x300,   [FIRM0] = 0x300, [SAAT0] = 0x300, [ALF0] = 0x13000,
    [CRU0] = 0x13000, [CRU2] = 0x13000, [RAT0] = 0x13000};

/* By the driver's index for the event. */
static const struct {
    enum escr escr;
    uint64_t valid_masks;
} p4_events[] = {
    {TC0, 0x7f},     {BPU0, 0x1},     {ITLB0, 0x7},    {DAC0, 0xc},     {SAAT0, 0x3},
    {SAAT0, 0x2},    {SAAT0, 0x2},    {MOB0, 0x3a},    {PMH0, 0x3},     {BSU0, 0x73f},
    {FSB0, 0xefe1},  {FSB1, 0xefe1},  {FSB0, 0x3f},    {BSU0, 0x3fef},  {BSU1, 0x3fef},
    {FIRM0, 0x8000}, {FIRM0, 0x8000}, {FIRM0, 0x8000}, {FIRM0, 0x8000}, {FIRM0, 0x8000},
    {FIRM0, 0x8000}, {FIRM0, 0x8000}, {FIRM0, 0x8000}, {TC0, 0x10},     {FSB0, 0x1},
    {MS0, 0x1},      {MS0, 0x7},      {TBPU0, 0x1e},   {TBPU0, 0x1e},   {ALF0, 0x20},
    {DAC0, 0x3},     {FSB0, 0},       {FSB0, 0},       {FSB0, 0},       {FSB0, 0},
    {CRU2, 0x3},     {CRU2, 0xff},    {CRU2, 0x3},     {CRU0, 0xf},     {CRU0, 0x3},
    {RAT0, 0x6},     {CRU2, 0xf},     {CRU0, 0x1},     {CRU2, 0x1f},    {CRU2, 0x7},
    {CRU0, 0x3},
};

static size_t p4_index(uint64_t config)
{
    return config >> 57 & 0x3f;
}

static int p4_accept(const struct perf_event_attr *attr, struct fake_config *event)
{
    const size_t index = p4_index(event->config);
    const uint64_t last_replay_metric = 9;

    (void)attr;
    return index >= sizeof p4_events / sizeof *p4_events ||
                   event->config >> 41 & 0xffff & ~p4_events[index].valid_masks ||
                   (event->config & 0x3f) > last_replay_metric
               ? EINVAL
               : 0;
}

static bool p4_place(const struct fake_pmu *pmu, const struct fake_config *events, size_t count,
                     unsigned *counters)
{
    uint64_t unused = pmu->counters;
    unsigned used_escrs = 0;

    for (size_t i = 0; i < count; i++) {
        const enum escr escr = p4_events[p4_index(events[i].config)].escr;

        if (used_escrs >> escr & 1 || !(unused & escr_counters[escr]))
            return false;
        counters[i] = (unsigned)__builtin_ctzll(unused & escr_counters[escr]);
        unused &= ~(UINT64_C(1) << counters[i]);
        used_escrs |= 1U << escr;
    }
    return true;
}

static const struct fake_pmu p4_pmu = {
    CPU_PMU,
    .counters = 0x3ffff,
    .width = 40,
    .ignored_bits = 0x3f000, /* The driver sets the CCCR's enable, ESCR and thread fields. */
    .user_reads = FAKE_RDPMC,
    .generic = (const struct fake_generic[]){HARDWARE(CPU_CYCLES, 0x3000020000000000),
                                             HARDWARE(INSTRUCTIONS, 0x4c000a0000000000),
                                             {0}},
    .accept = p4_accept,
    .place = p4_place,
};

const struct fake_machine fake_pentium4 = {.x86 = {"GenuineIntel", 15, 4, 1}, .pmus = {&p4_pmu}};

/* ---- K7, K8 and Core 2: the scheduler that all other x86 CPUs share. ---- */

static const struct fake_pmu athlon_pmu = {
    CPU_PMU,
    .counters = 0xf,
    .width = 48,
    .user_reads = FAKE_RDPMC,
    .generic = (const struct fake_generic[]){HARDWARE(CPU_CYCLES, 0x76),
                                             HARDWARE(INSTRUCTIONS, 0xc0),
                                             {0}},
};

const struct fake_machine fake_k7 = {.x86 = {"AuthenticAMD", 6, 8, 1}, .pmus = {&athlon_pmu}};
const struct fake_machine fake_k8 = {.x86 = {"AuthenticAMD", 15, 5, 8}, .pmus = {&athlon_pmu}};

static uint64_t core2_allowed(struct fake_config event)
{
    if (event.config == 0xc0 || event.config == 0x3c)
        return 0x3 | FIXED(event.config == 0x3c);
    if (event.config == 0x300)
        return FIXED(2);
    switch (event.config & 0xff) {
    case 0x10:
    case 0x14:
    case 0x18:
    case 0xa1:
    case 0xc9:
    case 0xcb:
        return 0x1;
    case 0x11:
    case 0x12:
    case 0x13:
    case 0x19:
        return 0x2;
    default:
        return 0x3;
    }
}

static const struct fake_pmu core2_pmu = {
    CPU_PMU,
    .counters = 0x3 | FIXED(0) | FIXED(1) | FIXED(2),
    .width = 40,
    .user_reads = FAKE_RDPMC,
    .generic = (const struct fake_generic[]){HARDWARE(CPU_CYCLES, 0x3c),
                                             HARDWARE(INSTRUCTIONS, 0xc0),
                                             HARDWARE(REF_CPU_CYCLES, 0x300),
                                             {0}},
    .allowed = core2_allowed,
};

const struct fake_machine fake_core2 = {.x86 = {"GenuineIntel", 6, 23, 6}, .pmus = {&core2_pmu}};

/* ---- Niagara-2: both events must exclude the same modes, which config1 remembers. ---- */

static int niagara2_accept(const struct perf_event_attr *attr, struct fake_config *event)
{
    event->config1 =
        attr->exclude_user | (unsigned)attr->exclude_kernel << 1 | (unsigned)attr->exclude_hv << 2;
    return 0;
}

static uint64_t niagara2_allowed(struct fake_config event)
{
    return (event.config & 1) << 1 | (event.config >> 1 & 1);
}

static bool niagara2_place(const struct fake_pmu *pmu, const struct fake_config *events,
                           size_t count, unsigned *counters)
{
    return (count < 2 || events[0].config1 == events[1].config1) &&
           fake_place_by_weight(pmu, events, count, counters);
}

static const struct fake_pmu niagara2_pmu = {
    CPU_PMU,
    .counters = 0x3,
    .width = 32,
    .generic = (const struct fake_generic[]){HARDWARE(CPU_CYCLES, 0x02ff0003),
                                             HARDWARE(INSTRUCTIONS, 0x02ff0003),
                                             {0}},
    .accept = niagara2_accept,
    .allowed = niagara2_allowed,
    .place = niagara2_place,
};

const struct fake_machine fake_niagara2 = {
    .cpuinfo = "cpu\t\t: UltraSparc T2 (Niagara2)\nfpu\t\t: UltraSparc T2 integrated FPU\n"
               "pmu\t\t: niagara2\ntype\t\t: sun4v\n",
    .pmus = {&niagara2_pmu},
};

/* ---- MIPS: each event in turn takes its highest free counter. ---- */

static bool mips_place(const struct fake_pmu *pmu, const struct fake_config *events, size_t count,
                       unsigned *counters)
{
    uint64_t unused = pmu->counters;

    for (size_t i = 0; i < count; i++) {
        const uint64_t code = events[i].config & 0x7f;
        const uint64_t parity = events[i].config & 0x80 ? 0xa : 0x5;
        const uint64_t choices = unused & (code <= 1 || code == 11 ? 0xf : parity);

        if (!choices)
            return false;
        counters[i] = 63 - (unsigned)__builtin_clzll(choices);
        unused &= ~(UINT64_C(1) << counters[i]);
    }
    return true;
}

static const struct fake_generic mips_generic[] = {
    HARDWARE(CPU_CYCLES, 0x00),
    HARDWARE(INSTRUCTIONS, 0x01),
    HARDWARE(BRANCH_INSTRUCTIONS, 0x02),
    HARDWARE(BRANCH_MISSES, 0x82),
    {0},
};

#define MIPS_PMU CPU_PMU, .width = 32, .generic = mips_generic, .place = mips_place
#define MIPS_CPUINFO(model) "system type\t\t: Fake\nprocessor\t\t: 0\ncpu model\t\t: " model "\n"

static const struct fake_pmu mips_24k_pmu = {MIPS_PMU, .counters = 0x3};
static const struct fake_pmu mips_34k_pmu = {MIPS_PMU, .counters = 0xf};

const struct fake_machine fake_mips_24k = {.cpuinfo = MIPS_CPUINFO("MIPS 24Kc V5.0"),
                                           .pmus = {&mips_24k_pmu}};
const struct fake_machine fake_mips_34k = {.cpuinfo = MIPS_CPUINFO("MIPS 34Kc V5.6"),
                                           .pmus = {&mips_34k_pmu}};
const struct fake_machine fake_mips_r10000 = {.cpuinfo = MIPS_CPUINFO("R10000 V2.6  FPU V0.0")};
