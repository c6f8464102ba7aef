/* SPDX-License-Identifier: GPL-2.0-or-later
 * Makes translated code call the function that was generated for the ended run in `dataflow`. */
#ifndef PAPISIM_MODEL_CALL_H
#define PAPISIM_MODEL_CALL_H

#include "dataflow.h"

/* Goes before the run is compiled. `target` is NULL unless it ends in an indirect branch. */
void model_call_prepare(IRSB *out, IRExpr *target);

/* If there is an `exit`, which comes next, the call is made only when that will be taken. */
void model_call_emit(IRSB *out, const UChar *function, const IRStmt *exit);

#endif
