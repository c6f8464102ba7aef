/* SPDX-License-Identifier: GPL-2.0-or-later
 * Makes the function that advances the running core by a run. It has an entry for each way in which
 * the run may end, which fetches the instructions, counts the run and predicts its branch. */
#ifndef PAPISIM_ENTRIES_H
#define PAPISIM_ENTRIES_H

#include "runs.h"

struct run_entry {
    struct run *run;
    bool stays;      /* In its block. */
    bool is_unusual; /* As predictor.h has it. */
    bool may_repeat; /* Its branch mostly ends a long loop. */
    bool is_loop;    /* Its branch goes to its own start. */
    UInt offset;     /* In the code. */
};

/* Uses up the ended run in `dataflow`. `other` may be NULL. The result lasts until the next call.
 */
const struct code *compile_run(struct run_entry *likely, struct run_entry *other);

#endif
