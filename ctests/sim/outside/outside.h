/* For the cases that run papi_sim as a user does. The working directory is a temporary one. */
#ifndef PAPILLON_SIM_OUTSIDE_H
#define PAPILLON_SIM_OUTSIDE_H

#include "counting/shared/sets.h"
#include "programs/output.h"
#include "support/child.h"

enum { KILLED_BY = 128 };

/* Runs the script with papi_sim as $SIM. The result lasts until the next call. */
const struct program_result *shell(const char *script);

/* Reads what --totals wrote to the file "totals". It lasts until the next call. */
json_t *load_totals(void);
long long total_of(json_t *totals, const char *event);

#endif
