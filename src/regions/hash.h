#ifndef PAPILLON_REGIONS_HASH_H
#define PAPILLON_REGIONS_HASH_H

#include <stdint.h>

/* FNV-1a, with the high bits folded into the low ones that a table uses. */
static inline uint64_t hash_text(uint64_t seed, const char *text)
{
    const uint64_t prime = 0x100000001b3;
    uint64_t hash = (seed ^ 0xcbf29ce484222325) * prime;

    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * prime;
    return hash ^ hash >> 32;
}

#endif
