/* The arithmetic of one visit in the general case: estimates, levels, doubles, lost counters. */
#ifndef PAPILLON_REGIONS_VISIT_H
#define PAPILLON_REGIONS_VISIT_H

#include "regions/paths.h"
#include "regions/selection.h"

/* The end of an interval. */
struct instant {
    const struct event_set *set;
    const uint64_t *snapshot; /* NULL if there are no counters, or they could not be read. */
    int64_t ns;
};

/* Fills one element for each column with the open visit's results so far. */
void visit_measure(const struct selection *selection, const struct path *path,
                   const struct instant *now, long long *values, PAPIX_quality_t *quality);

/* Adds them to the totals. */
void visit_fold(const struct selection *selection, struct path *path, const long long *values,
                const PAPIX_quality_t *quality);

/* Keeps what the open visit has counted, before the counters go. */
void visit_carry(const struct selection *selection, struct path *path, const struct instant *now);

/* A column's value as a number. */
long double column_value(const struct selection *selection, size_t column, long long bits);

#endif
