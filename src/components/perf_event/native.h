/* A resolved event, as it lies in counter_spec.detail. */
#ifndef PAPILLON_PERF_EVENT_NATIVE_H
#define PAPILLON_PERF_EVENT_NATIVE_H

#include "components/perf_event/encoder.h"

#include <string.h>

enum mode_filter {
    FILTER_BY_DOMAIN,
    FILTER_KERNEL_NEEDED, /* It happens in the kernel, so without kernel mode it would read 0. */
    FILTER_NONE           /* Its PMU refuses the exclude bits. */
};

struct perf_native {
    struct perf_code codes[COMPONENT_MAX_CORE_TYPES]; /* By core type; else only the first. */
    uint64_t counters; /* As in struct encoding, for the first core type that has a code. */
    struct backend_event backend_event;
    enum mode_filter filter;
    int cpu;            /* From cpu=N, else -1. */
    uint8_t core_types; /* A bit for each type that has a code; 0 if no core PMU counts it. */
    uint8_t domains_on; /* From modifiers. If there are any, they replace the set's domain. */
    uint8_t domains_off;
    uint8_t precise_level;
    bool excludes_guest;
    bool excludes_host;
    bool takes_pair; /* As in struct counter_need. */
    bool is_lacking; /* The kernel would open it, but says that this CPU doesn't implement it. */
    bool is_partial; /* Time on a core type without a code is time missed, not a count of 0. */
};

_Static_assert(sizeof(struct perf_native) <= SPEC_DETAIL_SIZE, "it must fit in a spec");

static inline struct perf_native perf_native_of(const struct counter_spec *spec)
{
    struct perf_native native;

    memcpy(&native, spec->detail, sizeof native);
    return native;
}

/* The modes that the event counts in, as a member of a set with that domain. */
static inline int perf_native_domain(const struct perf_native *native, int set_domain)
{
    return native->domains_on ? native->domains_on : set_domain & ~native->domains_off;
}

/* The modifier that sets is_partial. */
#define PARTIAL_MODIFIER "partial"

int perf_resolve(const char *name, struct counter_spec *spec);
int perf_list(list_visitor *visit, void *context);

#endif
