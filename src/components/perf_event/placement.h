/* What the tables say about counting events together. */
#ifndef PAPILLON_PERF_EVENT_PLACEMENT_H
#define PAPILLON_PERF_EVENT_PLACEMENT_H

#include "components/perf_event/native.h"

/* False if no table says which counters the event needs. `domain` is the set's. */
bool placement_need(const struct perf_native *native, int domain, enum placement_rules rules,
                    struct counter_need *need);

/* Fails with PAPI_ECNFLCT and a sentence that names events that can't be counted together, if the
 * needs have any. Otherwise PAPI_OK, and the thread's sentence stays. */
int placement_check_needs(const struct counter_need *needs, const char *const *names, size_t count);

/* The same under Linux's rules, for those events of a request whose needs are known. */
int placement_check(const struct counter_request *request);

/* For a CPU with a back end: checks that Linux will count the request, and gives the order in which
 * its driver takes the events. */
int placement_prepare(const struct backend *backend, const struct counter_request *request,
                      size_t *order);

#endif
