/* SPDX-License-Identifier: GPL-2.0-or-later
 * The branch predictors. A conditional branch is usually taken if it goes backwards, and else
 * usually not; what is predicted is whether it goes its usual way. */
#ifndef PAPISIM_PREDICTOR_H
#define PAPISIM_PREDICTOR_H

#include "convention.h"

struct branch {
    Addr address;
    bool is_unusual;
    bool stays; /* In its block. */
};

void predictor_init(struct core *core);

/* Emits code that trains the predictor, and leaves in PENALTY_XMM the ticks that the outcome costs,
 * or minus infinity, and in VALUE what it adds to the run's counter. */
void predictor_emit_training(struct code *code, struct branch branch);

/* The latest few outcomes, or all that the history holds. */
enum streak { STREAK_SHORT, STREAK_ENDLESS };

/* Gives a jump that is taken if those were all usual. */
UInt predictor_emit_test_of_streak(struct code *code, enum streak streak);

/* For a usual outcome. If the predictor has anything to learn from it, the code jumps to
 * `training`. Else it notes the outcome and goes on. */
void predictor_emit_foreseen(struct code *code, struct branch branch, UInt training);

/* The same in an endless streak, where there is nothing to note. It sets PENALTY_XMM. */
void predictor_emit_deep_in_loop(struct code *code, struct branch branch, UInt training);

/* For an indirect jump or call, whose target is known at `resolved`. */
void predictor_predict_target(struct core *core, Addr target, Addr branch, moment resolved);

#endif
