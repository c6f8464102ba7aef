/* Splits events into the fewest runs that can each be counted at once. */
#ifndef PAPILLON_UTILS_SHARED_FEWEST_RUNS_H
#define PAPILLON_UTILS_SHARED_FEWEST_RUNS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { RUNS_MAX_EVENTS = 384, RUNS_MAX_NATIVES = 512 };

/* Native events, by the caller's numbers. Events of one run share those that they have in common.
 */
struct native_set {
    uint64_t words[RUNS_MAX_NATIVES / 64];
};

static inline void native_set_add(struct native_set *set, size_t native)
{
    set->words[native / 64] |= UINT64_C(1) << native % 64;
}

static inline bool native_set_has(const struct native_set *set, size_t native)
{
    return set->words[native / 64] >> native % 64 & 1;
}

struct native_set native_set_union(struct native_set left, const struct native_set *right);

struct run_problem {
    const struct native_set *events; /* Each must fit alone. */
    size_t count;
    /* Must hold for every subset of a set for which it holds. */
    bool (*fits)(const void *context, const struct native_set *natives);
    const void *context;
    size_t at_least; /* A number of runs known to be needed, at which the search can stop. */
    long effort;     /* Roughly how many calls of fits() the search for better splits may make. */
};

struct runs {
    size_t count;
    bool is_fewest; /* False if the effort ran out before that was proved. */
    size_t run_of[RUNS_MAX_EVENTS];
};

struct runs fewest_runs(const struct run_problem *problem);

#endif
