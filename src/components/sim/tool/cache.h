/* SPDX-License-Identifier: GPL-2.0-or-later
 * A set-associative cache or TLB that drops what was least recently used. */
#ifndef PAPISIM_CACHE_H
#define PAPISIM_CACHE_H

#include "tool.h"

/* 0 is the tag of an empty way: nothing is ever mapped there. */
struct cache {
    void *ways;
    UWord way_count, set_count;
    UInt block_shift;
    SizeT bytes;
};

/* A way of a stamped cache. It stays in its place, so a hit can be recorded through a pointer. */
struct slot {
    Addr tag; /* The address of the line or page. */
    ULong used_at;
    struct slot *page; /* Of a line: where the TLB last had its page. */
};

/* A stamped cache suits L1 and the TLBs, which mostly hit; it needs a power of two of sets. An
 * ordered one keeps each set's tags by age, which takes a third of the memory. */
struct cache cache_create_stamped(const struct sim_geometry *geometry, UWord block_bytes);
struct cache cache_create_ordered(const struct sim_geometry *geometry, UWord block_bytes);
void cache_destroy(const struct cache *cache);

/* Each brings the block in, and returns true if it was not there. */
static inline bool stamped_cache_misses(const struct cache *cache, Addr tag, ULong now,
                                        struct slot **found)
{
    const UWord set = tag >> cache->block_shift & (cache->set_count - 1);
    struct slot *slot = (struct slot *)cache->ways + set * cache->way_count;
    const struct slot *end = slot + cache->way_count;
    struct slot *oldest = slot;
    ULong oldest_use = slot->used_at;

    for (; slot < end; slot++) {
        if (slot->tag == tag) {
            slot->used_at = now;
            *found = slot;
            return false;
        }
        oldest = slot->used_at < oldest_use ? slot : oldest;
        oldest_use = VG_MIN(slot->used_at, oldest_use);
    }
    oldest->tag = tag;
    oldest->used_at = now;
    *found = oldest;
    return true;
}

static inline bool ordered_cache_misses(const struct cache *cache, Addr tag)
{
    const UWord block = tag >> cache->block_shift;
    const UWord mask = cache->set_count - 1;
    const UWord set = cache->set_count & mask ? block % cache->set_count : block & mask;
    Addr *way = (Addr *)cache->ways + set * cache->way_count;
    const Addr *end = way + cache->way_count;

    for (Addr moved = tag; way < end; way++) {
        const Addr found = *way;

        *way = moved;
        if (found == tag)
            return false;
        moved = found;
    }
    return true;
}

#endif
