/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cache.h"

#include <pub_tool_aspacemgr.h>

/* Fresh pages, so that the part of a large cache that is never used costs nothing. */
static struct cache create(const struct sim_geometry *geometry, UWord block_bytes, SizeT way_bytes)
{
    const SizeT bytes = geometry->entries * way_bytes;
    void *ways = VG_(am_shadow_alloc)(bytes);

    if (!ways)
        VG_(out_of_memory_NORETURN)(SIM_TOOL_NAME, bytes);
    return (struct cache){.ways = ways,
                          .way_count = geometry->ways,
                          .set_count = geometry->entries / geometry->ways,
                          .block_shift = (UInt)__builtin_ctzl(block_bytes),
                          .bytes = bytes};
}

struct cache cache_create_stamped(const struct sim_geometry *geometry, UWord block_bytes)
{
    return create(geometry, block_bytes, sizeof(struct slot));
}

struct cache cache_create_ordered(const struct sim_geometry *geometry, UWord block_bytes)
{
    return create(geometry, block_bytes, sizeof(Addr));
}

void cache_destroy(const struct cache *cache)
{
    VG_(am_munmap_valgrind)((Addr)cache->ways, cache->bytes);
}
