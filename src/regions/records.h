/* The members of a thread's "regions" object, as PAPI writes them. */
#ifndef PAPILLON_REGIONS_RECORDS_H
#define PAPILLON_REGIONS_RECORDS_H

#include "regions/totals.h"

struct record_style {
    const struct selection *selection;
    FILE *stream;
    /* PAPI_get_real_cyc runs at a constant rate, so "cycles" needs no reading. */
    double ticks_per_ns;
};

/* One record for each call path. */
int records_write_totals(const struct record_style *style, const struct thread_totals *thread);

/* One record for each visit. */
int records_write_visits(const struct record_style *style, const struct thread_totals *thread,
                         struct visit_log *log);

#endif
