/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "miss.h"

struct outer_levels outer;

void miss_init(const struct sim_machine *geometry)
{
    const Int line_bytes = (Int)geometry->line_bytes;

    outer.l3 = cache_create(&geometry->caches[SIM_L3]);
    for (enum level level = 0; level < LEVEL_COUNT; level++) {
        const Int read = level_costs[level].read * line_bytes / 64;
        const Int write = level_costs[level].write * line_bytes / 64;

        outer.costs[level] = (struct line_cost){level_costs[level].latency, read, write,
                                                level_costs[level].lone_read};
    }
}
