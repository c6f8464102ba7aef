/* SPDX-License-Identifier: GPL-2.0-or-later
 * Generates the code that finds the lines of a run's accesses in L1. It tries two hints for each,
 * and calls a function of memory.h only if both fail. */
#ifndef PAPISIM_LOOK_UPS_H
#define PAPISIM_LOOK_UPS_H

#include "convention.h"
#include "dataflow.h"

struct look_up {
    const struct node *node;
    struct operand issue; /* Where the node of its first time is. */
    UInt live_xmms;
};

struct look_ups {
    struct code *code;
    const struct dataflow *run;
    const struct access *latest_access;
    Int positions_used;
    /* Where the code goes when a first hint fails. It is written after the rest. */
    struct detour {
        struct look_up look_up;
        UInt jump, resume;
        Int position;
    } detours[MAX_RUN_ACCESSES];
    Int detour_count;
};

void look_ups_start(struct look_ups *look_ups, struct code *code, const struct dataflow *run);

/* Unless the access is a prefetch, the code leaves in WORD how far from the core its word's moment
 * is. */
void look_ups_emit(struct look_ups *look_ups, struct look_up look_up);

void look_ups_emit_detours(const struct look_ups *look_ups);

#endif
