/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "pending.h"

#include "core.h"
#include "memory.h"

struct sim_counts pending;

static ULong instructions_told_to_core;

void pending_update(void)
{
    if (!running_core)
        return;
    memory_collect(running_core);
    core_collect(running_core, pending.of[SIM_INSTRUCTIONS] - instructions_told_to_core, &pending);
    instructions_told_to_core = pending.of[SIM_INSTRUCTIONS];
    for (Int i = 0; i < SIM_L1_FILL_BYTES - SIM_L1_FILLS; i++)
        pending.of[SIM_L1_FILL_BYTES + i] = pending.of[SIM_L1_FILLS + i] * machine.line_bytes;
}

void pending_clear(void)
{
    pending = (struct sim_counts){{0}};
    instructions_told_to_core = 0;
}
