/* SPDX-License-Identifier: GPL-2.0-or-later
 * The exact counts. What a run of instructions adds to them is known when it is translated, so
 * translated code only counts how often it executes, and whether it stays in its block. */
#ifndef PAPISIM_RUNS_H
#define PAPISIM_RUNS_H

#include "assembler.h"

struct run;

void runs_init(void);

/* The runs and the code that are made next last as long as the translation of this block. */
void runs_start_block(Addr start);

/* An execution adds `counts`, and `if_staying` unless the run leaves its block. These may be
 * negative. */
struct run *runs_create(const struct sim_counts *counts, const struct sim_counts *if_staying);

/* NULL unless counts are attributed. */
struct charged_run *runs_charged(const struct run *run);

/* These count a run that has no generated code. They go before and after the exit at its end. */
void runs_emit_before_exit(IRSB *out, struct run *run);
void runs_emit_after_exit(IRSB *out, const struct run *run);

/* For generated code. Runs are in groups, and runs_collect() finds only those of a group that has
 * been touched since its last call. `growth` holds what the run's counter gains. */
void runs_emit_touch(struct code *code, const struct run *run);
void runs_emit_count(struct code *code, const struct run *run, bool stays);
void runs_emit_growth(struct code *code, const struct run *run, enum host_register growth);

/* Marks are never 0. Runs have the same one only if they are of one group and lie in the same
 * lines. */
Int runs_mark_of(struct run *run, Addr first_line, Int line_count);
Int runs_new_mark(void);

/* Goes after the counting, before the exit and again after it. `exit` is NULL unless it is next. */
void runs_emit_collection(IRSB *out, const struct run *run, const IRStmt *exit);

/* Gives an executable copy. */
void *runs_keep_code(const struct code *code);

/* Adds to `pending` what has executed since the last call. It is due before each translation, and
 * at the end of each time slice. */
void runs_collect(void);

/* Runs that are translated from now on add to `pending` at once. */
void runs_count_at_once(void);

#endif
