/* SPDX-License-Identifier: GPL-2.0-or-later
 * For papi_profile: charges every count to an instruction. Whether it does is settled before the
 * first translation, so other simulations run no code of this. */
#ifndef PAPISIM_ATTRIBUTION_H
#define PAPISIM_ATTRIBUTION_H

#include "core.h"
#include "memory.h"

struct charged_instruction;

/* What a run has counted since papi_profile was last told. */
struct charged_run {
    moment ticks; /* Generated code adds to it. */
    ULong mispredictions, target_misses, executions, stays;
    struct charged_instruction *first, *last;
    Int instruction_count;
    bool is_discarded;
    struct charged_run *next;
};

/* These are NULL unless counts are attributed. */
extern struct charged_run *charged_run; /* In the making. */
extern struct charged_instruction *charged_instruction;

/* While the running thread is in the library, whose work is not counted. */
extern bool attribution_is_paused;

void attribution_init(const HChar *pipe_path);

/* While a run is made. `counts` are the run's so far: what they gain is the instruction's. */
void attribution_start_block(Addr start);
void attribution_start_instruction(Addr address, const struct sim_counts *counts);
struct charged_run *attribution_end_run(const struct sim_counts *counts,
                                        const struct sim_counts *if_staying);

/* Generated code calls these in place of those in memory.h and predictor.h. */
struct line *charge_access(struct core *core, Addr address, struct access_kind kind, ULong now,
                           moment issue, struct charged_instruction *instruction);
void charge_fetch(struct core *core, Addr first, Addr last, ULong now, struct charged_run *run);
void charge_target(struct core *core, Addr target, Addr branch, moment resolved,
                   struct charged_run *run);

void attribution_count_thread(void);

/* Hears of all that goes into the tallies, after the runs have been collected. */
void attribution_add_totals(const struct sim_counts *counts);

/* Before the process ends, forks or calls exec. */
void attribution_send(void);

#endif
