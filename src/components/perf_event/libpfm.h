/* libpfm4, started when a name first needs it. Its state is global: hold the library lock. */
#ifndef PAPILLON_PERF_EVENT_LIBPFM_H
#define PAPILLON_PERF_EVENT_LIBPFM_H

#include "components/perf_event/encoder.h"

enum libpfm_pmu_kind { LIBPFM_CORE, LIBPFM_UNCORE, LIBPFM_KERNEL };

/* PAPI_ENOEVNT if libpfm4 doesn't know the event. `kind` is set whenever it does, even if the masks
 * or modifiers are wrong. */
int libpfm_encode(const char *name, struct encoding *encoding, enum libpfm_pmu_kind *kind);

typedef int libpfm_pmu_visitor(void *context, const char *pmu, int first_event);

/* Visits the PMUs of one kind that libpfm4 has detected; for an assumed CPU, all that it knows. */
int libpfm_visit_pmus(enum libpfm_pmu_kind kind, libpfm_pmu_visitor *visit, void *context);

/* Whether libpfm4 has detected a core PMU of that name. */
bool libpfm_has_core(const char *name);

/* Lists one PMU's events and their masks, each name after `prefix`. */
int libpfm_list_events(int first_event, const char *prefix, list_visitor *visit, void *context);

#endif
