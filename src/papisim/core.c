/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "core.h"

#include "memory.h"
#include "pages.h"
#include "predictor.h"

struct core *running_core;

void core_set_running(struct core *core)
{
    running_core = core;
    advanced_core = core ? core : &no_core;
}

struct core *core_create(void)
{
    struct core *core = pages_map(memory_core_bytes());

    core->position = 1;
    for (Int i = 0; i < SMALL_NUMBERS; i++)
        core->numbers[i] = i;
    predictor_init(core);
    memory_attach(core);
    return core;
}

void core_destroy(struct core *core)
{
    memory_detach(core);
    pages_unmap(core, memory_core_bytes());
}

static void collect(struct core *core, enum sim_counter counter, Long total,
                    struct sim_counts *counts)
{
    const Long growth = VG_MAX(total - (Long)core->collected.of[counter], 0);

    counts->of[counter] += (ULong)growth;
    core->collected.of[counter] += (ULong)growth;
}

static Long cycles_of(moment ticks)
{
    return (Long)ticks / TICKS_PER_CYCLE;
}

void core_collect(struct core *core, ULong instructions, struct sim_counts *counts)
{
    core->instructions += instructions;
    collect(core, SIM_CYCLES, cycles_of(core->dispatch), counts);
    collect(core, SIM_STALL_CYCLES,
            cycles_of(core->dispatch - (moment)(core->instructions * DISPATCH_TICKS)), counts);
    collect(core, SIM_READ_STALL_CYCLES, cycles_of(core->waited_for_reads), counts);
    collect(core, SIM_WRITE_STALL_CYCLES, cycles_of(core->waited_for_writes), counts);
}

void core_finish(struct core *core)
{
    core->dispatch = later(core->dispatch, core->retired);
}
