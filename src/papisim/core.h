/* SPDX-License-Identifier: GPL-2.0-or-later
 * Makes a thread's modelled core, and collects what it has counted. */
#ifndef PAPISIM_CORE_H
#define PAPISIM_CORE_H

#include "core_state.h"

/* The running thread's. NULL while it is in the library, and without the model. */
extern struct core *running_core;

void core_set_running(struct core *core);

struct core *core_create(void);
void core_destroy(struct core *core);

/* Adds to the counts what the core has counted since the last call, in which it has run that many
 * instructions. */
void core_collect(struct core *core, ULong instructions, struct sim_counts *counts);

/* Lets the instructions in flight finish, so that their cycles are not counted later. */
void core_finish(struct core *core);

#endif
