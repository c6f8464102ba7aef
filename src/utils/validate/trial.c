#include "utils/validate/trial.h"

#include <limits.h>
#include <math.h>
#include <papix.h>
#include <stdlib.h>

/* The simulator gives the same count every time, and is slow. */
enum {
    MACHINE_ROUNDS = 8 * KERNEL_ROUND_STEP,
    MACHINE_REPEATS = 5,
    SIMULATED_ROUNDS = KERNEL_ROUND_STEP
};

struct limits {
    double lowest; /* As multiples of the answer. */
    double highest;
    double stray; /* The counts a round that pass where the answer is 0. */
};

static struct limits limits_for(enum accuracy accuracy, int origin)
{
    static const struct limits on_a_machine[] = {
        [ARCHITECTURAL] = {0.98, 1.02, 0.02}, [APPROXIMATE] = {0.7, 1.3, 0.1},
        [PREFETCHED] = {0.6, 2.5, 0.3},       [FETCHED] = {0.5, 4, 0.3},
        [LOWER_BOUND] = {0.7, INFINITY, 0},
    };

    if (origin == PAPIX_ORIGIN_MACHINE || accuracy == LOWER_BOUND)
        return on_a_machine[accuracy];
    if (origin == PAPIX_ORIGIN_EXACT && accuracy == ARCHITECTURAL)
        return (struct limits){1, 1, 0};
    return (struct limits){0.85, 1.15, 0.02};
}

struct trial trial_judge(struct answer answer, int origin, uint64_t rounds, long long measured)
{
    const struct limits limits = limits_for(answer.accuracy, origin);
    const double expected = answer.per_round * (double)rounds;
    const double stray = expected == 0 ? limits.stray * (double)rounds : 0;
    struct trial trial = {
        .is_lower_bound = answer.accuracy == LOWER_BOUND,
        .expected = llround(expected),
        .lowest = llround(expected * limits.lowest - stray),
        .highest = isinf(limits.highest) ? LLONG_MAX : llround(expected * limits.highest + stray),
        .measured = measured,
    };

    trial.verdict = trial.lowest <= measured && measured <= trial.highest ? VERDICT_PASS
                    : measured == 0                                       ? VERDICT_ZERO
                                                                          : VERDICT_WRONG;
    return trial;
}

/* One copy, so that every run takes the same instructions around the kernel. */
__attribute__((noinline)) static int count_run(int set, struct kernel *kernel, uint64_t rounds,
                                               long long *count)
{
    const int status = PAPI_start(set);

    if (status != PAPI_OK)
        return status;
    kernel->run(&kernel->walk, rounds);
    return PAPI_stop(set, count);
}

static int compare_counts(const void *left, const void *right)
{
    const long long first = *(const long long *)left;
    const long long second = *(const long long *)right;

    return (first > second) - (first < second);
}

/* A double run less a single one leaves the rounds alone, without what it takes to start and stop
 * the set and to enter the loop. The median drops the runs that something disturbed. */
static int count_rounds(int set, struct kernel *kernel, uint64_t rounds, size_t repeats,
                        long long *count)
{
    long long differences[MACHINE_REPEATS];
    long long single = 0;
    int status = count_run(set, kernel, rounds, &single); /* Warms the caches and predictors. */

    for (size_t i = 0; i < repeats && status == PAPI_OK; i++) {
        long long twice = 0;

        status = count_run(set, kernel, rounds, &single);
        if (status == PAPI_OK)
            status = count_run(set, kernel, 2 * rounds, &twice);
        differences[i] = twice - single;
    }
    if (status != PAPI_OK)
        return status;
    qsort(differences, repeats, sizeof *differences, compare_counts);
    *count = differences[repeats / 2];
    return PAPI_OK;
}

int trial_run(struct kernel *kernel, int preset_index, struct trial *trial)
{
    const int code = PAPI_PRESET_MASK | preset_index;
    const int origin = PAPIX_event_origin(code);
    const bool is_simulated = origin != PAPIX_ORIGIN_MACHINE;
    const uint64_t rounds = is_simulated ? SIMULATED_ROUNDS : MACHINE_ROUNDS;
    int set = PAPI_NULL;
    long long count = 0;
    int status = origin < 0 ? origin : PAPI_create_eventset(&set);

    if (status == PAPI_OK)
        status = PAPI_add_event(set, code);
    if (status == PAPI_OK)
        status = count_rounds(set, kernel, rounds, is_simulated ? 1 : MACHINE_REPEATS, &count);
    if (status == PAPI_OK)
        status = PAPI_cleanup_eventset(set);
    if (status == PAPI_OK)
        status = PAPI_destroy_eventset(&set);
    *trial = trial_judge(kernel->answers[preset_index], origin, rounds, count);
    trial->kernel = kernel->name;
    return status;
}
