/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cache.h"

#include "pages.h"

/* Room for the tag before the first set, which keeps the sets in whole lines of the host. */
enum { LEADING_TAGS = 16 };

static SizeT bytes_of(const struct cache *cache)
{
    return (LEADING_TAGS + cache->set_count * cache_room_for(cache->way_count)) * sizeof(Int);
}

struct cache cache_create(const struct sim_geometry *geometry)
{
    const UWord sets = geometry->entries / geometry->ways;
    struct cache cache = {.way_count = geometry->ways,
                          .set_count = sets,
                          .set_mask = sets - 1,
                          .set_bits = sets & (sets - 1) ? -1 : __builtin_ctzl(sets)};

    cache.tags = (Int *)pages_map(bytes_of(&cache)) + LEADING_TAGS;
    return cache;
}

void cache_destroy(const struct cache *cache)
{
    pages_unmap(cache->tags - LEADING_TAGS, bytes_of(cache));
}
