/* The kernel's PMUs, as sysfs describes them. */
#ifndef PAPILLON_PERF_EVENT_PMU_H
#define PAPILLON_PERF_EVENT_PMU_H

#include "os/bit_field.h"

#include <stddef.h>

#define PMU_FOLDER "/sys/bus/event_source/devices"

enum { PMU_NAME_SIZE = 64, PMU_EVENT_SIZE = 256 };

/* What names an event to the kernel. */
struct perf_code {
    uint32_t type;
    uint64_t config[CONFIG_WORDS];
};

/* Encodes a comma-separated list that ends at `end`. Each element is FIELD=VALUE, a FIELD to set to
 * 1, or the name of one of the PMU's events. The list may name one event at most; `event_file` gets
 * its file, or "". PAPI_ENOEVNT if the PMU or such a name is unknown. */
int pmu_encode(const char *pmu, const char *terms, const char *end, struct perf_code *code,
               char event_file[PMU_EVENT_SIZE]);

/* Whether a file in a PMU's events folder is an event, and not the scale or unit of one. */
bool pmu_is_event_file(const char *name);

/* Whether the PMU counts for a whole socket or node. */
bool pmu_is_uncore(const char *pmu);

#endif
