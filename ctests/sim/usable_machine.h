/* What the tool takes for granted of the machine that papi_sim gives it. */
#ifndef PAPILLON_SIM_USABLE_MACHINE_H
#define PAPILLON_SIM_USABLE_MACHINE_H

#include "components/sim/protocol.h"

#include <stdbool.h>

static inline bool is_usable_machine(const struct sim_machine *machine)
{
    bool is_usable = __builtin_popcountll(machine->line_bytes) == 1;

    for (int i = 0; is_usable && i < SIM_CACHE_COUNT; i++) {
        const struct sim_geometry cache = machine->caches[i];

        is_usable =
            cache.ways > 0 && cache.entries >= 2 && cache.entries % cache.ways == 0 &&
            cache.entries <= INT32_MAX / machine->line_bytes &&
            (i == SIM_L2 || i == SIM_L3 || __builtin_popcountll(cache.entries / cache.ways) == 1);
    }
    return is_usable;
}

#endif
