/* What the tables say about counting events together. */
#ifndef PAPILLON_PERF_EVENT_PLACEMENT_H
#define PAPILLON_PERF_EVENT_PLACEMENT_H

#include "components/perf_event/native.h"

/* False if no table says which counters the event needs. `domain` is the set's. */
bool placement_need(const struct perf_native *native, int domain, enum placement_rules rules,
                    struct counter_need *need);

/* For an event whose needs are unknown: any general counter. False if the table names none. */
bool placement_assume_need(const struct core_type *core, struct counter_need *need);

/* Why the events that allocator_find_clash() gave don't fit: a clause to follow "since". */
const char *placement_cause(const struct counter_need *needs, const size_t *clash, size_t size);

/* Fails with PAPI_ECNFLCT and a sentence that names events that Linux can't count together, if the
 * tables know of any. Otherwise PAPI_OK, and the thread's sentence stays. */
int placement_check(const struct counter_request *request);

/* For a CPU with a back end: checks that Linux will count the request, and gives the order in which
 * its driver takes the events. */
int placement_prepare(const struct backend *backend, const struct counter_request *request,
                      size_t *order);

#endif
