/* From two snapshots to values: differences, scaling and formulas. */
#ifndef PAPILLON_CORE_VALUES_H
#define PAPILLON_CORE_VALUES_H

#include "core/plan.h"
#include "papix.h"

/* A share of 1 with PAPIX_NOT_COUNTED means that the formula has no answer. The value is then 0. */
PAPIX_quality_t member_value(const struct member *member, const uint64_t *before,
                             const uint64_t *after, long long *value);

/* The usual case: a plan that is not irregular, and groups that missed no time. The baseline of
 * what is not cumulative stays 0. */
static inline void plain_values(const struct plan *plan, const uint64_t *before,
                                const uint64_t *after, long long *values)
{
    const size_t *word = plan->words;
    const size_t *const end = word + plan->member_count;

    do
        *values++ = (long long)(after[*word] - before[*word]);
    while (++word != end);
}

/* Adds a value to a total, each in the member's type. */
void member_accumulate(const struct member *member, long long value, long long *total);

#endif
