/* The kernel's generic events, as perf spells them and as libpfm4 does ("perf::TASK-CLOCK"). */
#include "components/perf_event/encoder.h"
#include "os/kernel.h"
#include "papi.h"

#include <stdio.h>
#include <string.h>

enum { SPELLINGS = 3, GENERIC_NAME_SIZE = 64 };

/* Headers before Linux 5.13 lack it. */
enum { SOFTWARE_CGROUP_SWITCHES = 11 };

struct generic_event {
    uint32_t type;
    uint32_t config;
    const char *description;
    const char *names[SPELLINGS];
};

#define HARDWARE(id, text, ...)                       \
    {                                                 \
        PERF_TYPE_HARDWARE, PERF_COUNT_HW_##id, text, \
        {                                             \
            "PERF_COUNT_HW_" #id, __VA_ARGS__         \
        }                                             \
    }
#define SOFTWARE(id, text, ...)                       \
    {                                                 \
        PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##id, text, \
        {                                             \
            "PERF_COUNT_SW_" #id, __VA_ARGS__         \
        }                                             \
    }

static const struct generic_event events[] = {
    HARDWARE(CPU_CYCLES, "Core clock cycles", "CYCLES", "CPU-CYCLES"),
    HARDWARE(INSTRUCTIONS, "Instructions retired", "INSTRUCTIONS"),
    HARDWARE(CACHE_REFERENCES, "Cache accesses, mostly of the last level", "CACHE-REFERENCES"),
    HARDWARE(CACHE_MISSES, "Cache misses, mostly of the last level", "CACHE-MISSES"),
    HARDWARE(BRANCH_INSTRUCTIONS, "Branch instructions", "BRANCH-INSTRUCTIONS", "BRANCHES"),
    HARDWARE(BRANCH_MISSES, "Mispredicted branches", "BRANCH-MISSES"),
    HARDWARE(BUS_CYCLES, "Bus clock cycles", "BUS-CYCLES"),
    HARDWARE(STALLED_CYCLES_FRONTEND, "Cycles in which the front end delivers nothing",
             "STALLED-CYCLES-FRONTEND", "IDLE-CYCLES-FRONTEND"),
    HARDWARE(STALLED_CYCLES_BACKEND, "Cycles in which the back end accepts nothing",
             "STALLED-CYCLES-BACKEND", "IDLE-CYCLES-BACKEND"),
    HARDWARE(REF_CPU_CYCLES, "Cycles of a clock that ignores frequency scaling", "REF-CYCLES"),
    SOFTWARE(CPU_CLOCK, "Nanoseconds on a CPU, by that CPU's clock", "CPU-CLOCK"),
    SOFTWARE(TASK_CLOCK, "Nanoseconds of CPU time, in user and kernel mode", "TASK-CLOCK"),
    SOFTWARE(PAGE_FAULTS, "Page faults", "PAGE-FAULTS", "FAULTS"),
    SOFTWARE(CONTEXT_SWITCHES, "Context switches, in any domain", "CONTEXT-SWITCHES", "CS"),
    SOFTWARE(CPU_MIGRATIONS, "Moves to another CPU, in any domain", "CPU-MIGRATIONS", "MIGRATIONS"),
    SOFTWARE(PAGE_FAULTS_MIN, "Page faults that needed no I/O", "MINOR-FAULTS"),
    SOFTWARE(PAGE_FAULTS_MAJ, "Page faults that waited for I/O", "MAJOR-FAULTS"),
    SOFTWARE(ALIGNMENT_FAULTS, "Unaligned accesses that the kernel mended", "ALIGNMENT-FAULTS"),
    SOFTWARE(EMULATION_FAULTS, "Instructions that the kernel emulated", "EMULATION-FAULTS"),
    {PERF_TYPE_SOFTWARE,
     SOFTWARE_CGROUP_SWITCHES,
     "Context switches to another cgroup, in any domain",
     {"PERF_COUNT_SW_CGROUP_SWITCHES", "CGROUP-SWITCHES"}},
};

struct word {
    const char *name;
    const char *text;
};

static const struct word caches[] = {
    [PERF_COUNT_HW_CACHE_L1D] = {"L1-DCACHE", "the level 1 data cache"},
    [PERF_COUNT_HW_CACHE_L1I] = {"L1-ICACHE", "the level 1 instruction cache"},
    [PERF_COUNT_HW_CACHE_LL] = {"LLC", "the last-level cache"},
    [PERF_COUNT_HW_CACHE_DTLB] = {"DTLB", "the data TLB"},
    [PERF_COUNT_HW_CACHE_ITLB] = {"ITLB", "the instruction TLB"},
    [PERF_COUNT_HW_CACHE_BPU] = {"BRANCH", "the branch predictor"},
    [PERF_COUNT_HW_CACHE_NODE] = {"NODE", "the local memory node"},
};

/* Indexed by twice the operation, plus the result. */
static const struct word accesses[] = {
    {"LOADS", "Reads that reach"},           {"LOAD-MISSES", "Reads that miss"},
    {"STORES", "Writes that reach"},         {"STORE-MISSES", "Writes that miss"},
    {"PREFETCHES", "Prefetches that reach"}, {"PREFETCH-MISSES", "Prefetches that miss"},
};

enum {
    EVENT_COUNT = sizeof events / sizeof *events,
    CACHE_COUNT = sizeof caches / sizeof *caches,
    ACCESS_COUNT = sizeof accesses / sizeof *accesses
};

static int encode(uint32_t type, uint64_t config, struct encoding *encoding)
{
    encoding->code = (struct perf_code){type, {config}};
    encoding->is_core = type != PERF_TYPE_SOFTWARE;
    return PAPI_OK;
}

static int resolve(const struct core_type *core, const char *name, struct encoding *encoding)
{
    (void)core;
    if (strncasecmp(name, "perf::", 6) == 0)
        name += 6;
    for (size_t i = 0; i < EVENT_COUNT; i++)
        for (size_t j = 0; j < SPELLINGS && events[i].names[j]; j++)
            if (strcasecmp(name, events[i].names[j]) == 0)
                return encode(events[i].type, events[i].config, encoding);
    for (uint64_t cache = 0; cache < CACHE_COUNT; cache++) {
        const size_t length = strlen(caches[cache].name);

        if (strncasecmp(name, caches[cache].name, length) != 0 || name[length] != '-')
            continue;
        for (uint64_t access = 0; access < ACCESS_COUNT; access++)
            if (strcasecmp(name + length + 1, accesses[access].name) == 0)
                return encode(PERF_TYPE_HW_CACHE, cache | access / 2 << 8 | access % 2 << 16,
                              encoding);
    }
    return PAPI_ENOEVNT;
}

static int list(const struct core_type *core, list_visitor *visit, void *context)
{
    char name[GENERIC_NAME_SIZE];
    char text[GENERIC_NAME_SIZE];
    int status = PAPI_OK;

    (void)core;
    if (core_types()->is_assumed)
        return PAPI_OK;
    for (size_t i = 0; i < EVENT_COUNT; i++) {
        for (size_t j = 0; j < SPELLINGS && events[i].names[j] && status == PAPI_OK; j++) {
            snprintf(name, sizeof name, "perf::%s", events[i].names[j]);
            status = visit(context, &(struct listed_event){name, events[i].description, false});
        }
    }
    for (size_t cache = 0; cache < CACHE_COUNT; cache++) {
        for (size_t access = 0; access < ACCESS_COUNT && status == PAPI_OK; access++) {
            snprintf(name, sizeof name, "perf::%s-%s", caches[cache].name, accesses[access].name);
            snprintf(text, sizeof text, "%s %s", accesses[access].text, caches[cache].text);
            status = visit(context, &(struct listed_event){name, text, false});
        }
    }
    return status;
}

const struct encoder generic_encoder = {resolve, list, .lists_untried_events = true};
