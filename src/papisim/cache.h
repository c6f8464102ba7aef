/* SPDX-License-Identifier: GPL-2.0-or-later
 * The outer caches, L2 and L3: set-associative, and dropping what was least recently used. */
#ifndef PAPISIM_CACHE_H
#define PAPISIM_CACHE_H

#include "tool.h"

/* A set is its ways' tags, the latest used first, in groups that one instruction compares. The tag
 * is 0 if the way is empty, and negated if the line is dirty. */
enum { WAYS_IN_A_GROUP = HOST_VECTOR_BYTES / sizeof(Int), WAYS_IN_THE_WIDEST_GROUP = 8 };

typedef Int way_group __attribute__((vector_size(HOST_VECTOR_BYTES), aligned(4), may_alias));

struct cache {
    Int *tags;
    UWord way_count, set_count;
    UWord set_mask;
    Word set_bits; /* Negative unless the number of sets is a power of two. */
};

ALWAYS_INLINE UWord cache_room_for(UWord ways)
{
    return VG_ROUNDUP(ways, WAYS_IN_THE_WIDEST_GROUP);
}

ALWAYS_INLINE UWord cache_groups_of(UWord ways)
{
    return (ways + WAYS_IN_A_GROUP - 1) / WAYS_IN_A_GROUP;
}

struct cache cache_create(const struct sim_geometry *geometry);
void cache_destroy(const struct cache *cache);

/* Lines go by their number: their address divided by their size. */
struct cache_place {
    Int *set;
    UWord set_number;
    Int tag; /* Of the clean line. */
};

/* `has_set_bits` is true if that is known when the tool is compiled. */
ALWAYS_INLINE struct cache_place cache_place_of(const struct cache *cache, UWord line, UWord ways,
                                                bool has_set_bits)
{
    const bool shifts = has_set_bits || LIKELY(cache->set_bits >= 0);
    const UWord tag = shifts ? line >> cache->set_bits : line / cache->set_count;
    const UWord set = shifts ? line & cache->set_mask : line % cache->set_count;

    return (struct cache_place){cache->tags + set * cache_room_for(ways), set,
                                (Int)((tag + 1) & __INT_MAX__)};
}

/* A bit for each way of the group. */
ALWAYS_INLINE UInt cache_matches(struct cache_place place, UWord group)
{
    typedef float signs __attribute__((vector_size(HOST_VECTOR_BYTES)));
    const way_group tags = ((way_group *)place.set)[group];

#ifdef __AVX2__
    way_group clean; /* Compilers have no builtin in common for this. */

    __asm__("vpabsd %1, %0" : "=x"(clean) : "xm"(tags));
    return (UInt)__builtin_ia32_movmskps256((signs)(clean == place.tag));
#else
    return (UInt)__builtin_ia32_movmskps((signs)((tags == place.tag) | (tags == -place.tag)));
#endif
}

/* False if the set lacks the line. */
ALWAYS_INLINE bool cache_finds_way(struct cache_place place, UWord ways, UWord *way)
{
    enum { GROUPS_AT_A_TIME = 16 / WAYS_IN_A_GROUP };
    const UWord group_count = cache_groups_of(ways);

    for (UWord first = 0; first < group_count; first += GROUPS_AT_A_TIME) {
        UWord matches = 0;

#pragma GCC unroll 4
        for (UInt i = 0; i < GROUPS_AT_A_TIME; i++) {
            if (first + i < group_count)
                matches |= cache_matches(place, first + i) << i * WAYS_IN_A_GROUP;
        }
        if (matches) {
            *way = first * WAYS_IN_A_GROUP + (UWord)__builtin_ctzl(matches);
            return true;
        }
    }
    return false;
}

/* Moves the ways before `last` back by one, over it. The tag before the set is read in vain. */
ALWAYS_INLINE void cache_make_room(Int *set, UWord ways, UWord last)
{
    static const Int numbers[WAYS_IN_THE_WIDEST_GROUP] = {0, 1, 2, 3, 4, 5, 6, 7};

#pragma GCC unroll 4
    for (Int group = (Int)cache_groups_of(ways) - 1; group >= 0; group--) {
        Int *tags = set + group * WAYS_IN_A_GROUP;
        const way_group stays = *(const way_group *)numbers + group * WAYS_IN_A_GROUP > (Int)last;

        *(way_group *)tags = (*(way_group *)tags & stays) | (*(way_group *)(tags - 1) & ~stays);
    }
}

struct cache_outcome {
    bool misses;
    UWord dirty_victim; /* Its number, or 0 if there is none. */
};

ALWAYS_INLINE struct cache_outcome cache_access_ways(const struct cache *cache, UWord line,
                                                     UWord ways, bool has_set_bits)
{
    const struct cache_place place = cache_place_of(cache, line, ways, has_set_bits);
    UWord way;

    if (cache_finds_way(place, ways, &way)) {
        const Int tag = place.set[way];

        cache_make_room(place.set, ways, way);
        place.set[0] = tag;
        return (struct cache_outcome){false, 0};
    }

    const Int evicted = place.set[ways - 1];

    cache_make_room(place.set, ways, ways - 1);
    place.set[0] = place.tag;
    if (evicted >= 0)
        return (struct cache_outcome){true, 0};
    return (struct cache_outcome){true,
                                  (UWord)(-evicted - 1) * cache->set_count + place.set_number};
}

/* Brings the line in. Unless `known_ways` is 0, it is a constant that takes the loops away, and the
 * number of sets is a power of two. */
ALWAYS_INLINE struct cache_outcome cache_access(const struct cache *cache, UWord line,
                                                UWord known_ways)
{
    if (known_ways)
        return cache_access_ways(cache, line, known_ways, true);
    if (LIKELY(cache->way_count == 16))
        return cache_access_ways(cache, line, 16, false);
    return cache_access_ways(cache, line, cache->way_count, false);
}

/* Marks the line as dirty if the cache has it, which does not count as a use. */
ALWAYS_INLINE bool cache_takes_write_back(const struct cache *cache, UWord line, UWord known_ways)
{
    const UWord ways = known_ways ? known_ways : cache->way_count;
    const struct cache_place place = cache_place_of(cache, line, ways, known_ways);
    UWord way;

    /* A line leaves the level above soon after it has come, so it is mostly among the first. */
#pragma GCC unroll 4
    for (way = 0; way < 4; way++) {
        if (place.set[way] == place.tag || place.set[way] == -place.tag) {
            place.set[way] = -place.tag;
            return true;
        }
    }
    if (!cache_finds_way(place, ways, &way))
        return false;
    place.set[way] = -place.tag;
    return true;
}

#endif
