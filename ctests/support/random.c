#include "support/random.h"

#include <stdlib.h>

struct random random_seeded(uint64_t seed)
{
    const char *extra = getenv("PAPILLON_TEST_SEED");

    return (struct random){seed + (extra ? strtoull(extra, NULL, 0) : 0)};
}

/* SplitMix64. */
uint64_t random_next(struct random *random)
{
    random->state += UINT64_C(0x9e3779b97f4a7c15);

    uint64_t bits = random->state;

    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

size_t random_below(struct random *random, size_t limit)
{
    return (size_t)(random_next(random) % limit);
}

bool random_one_in(struct random *random, size_t chances)
{
    return random_below(random, chances) == 0;
}
