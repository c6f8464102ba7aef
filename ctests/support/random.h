/* Seeded random numbers, the same on every machine. */
#ifndef PAPILLON_SUPPORT_RANDOM_H
#define PAPILLON_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct random {
    uint64_t state;
};

/* A number in PAPILLON_TEST_SEED is added to the seed, to try other sequences. */
struct random random_seeded(uint64_t seed);

uint64_t random_next(struct random *random);

/* From 0 to limit - 1; `limit` must not be 0. */
size_t random_below(struct random *random, size_t limit);

bool random_one_in(struct random *random, size_t chances);

#define random_pick(random, array) \
    ((array)[random_below((random), sizeof(array) / sizeof((array)[0]))])

#endif
