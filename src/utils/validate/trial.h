/* Counts one preset over one kernel, and judges the count. */
#ifndef PAPILLON_UTILS_VALIDATE_TRIAL_H
#define PAPILLON_UTILS_VALIDATE_TRIAL_H

#include "utils/validate/kernel.h"

/* From the best to the worst. */
enum verdict { VERDICT_UNCHECKED, VERDICT_PASS, VERDICT_ZERO, VERDICT_WRONG };

struct trial {
    const char *kernel;
    bool is_lower_bound;
    long long expected;
    long long lowest; /* The counts that pass. */
    long long highest;
    long long measured;
    enum verdict verdict;
};

/* The kernel must be prepared, and have an answer for the preset. Gives a PAPI code. */
int trial_run(struct kernel *kernel, int preset_index, struct trial *trial);

/* `origin` is a PAPIX_ORIGIN_. */
struct trial trial_judge(struct answer answer, int origin, uint64_t rounds, long long measured);

#endif
