/* papi_sim --totals: what a whole command counts, with its threads and children. */
#ifndef PAPILLON_UTILS_SIM_TOTALS_H
#define PAPILLON_UTILS_SIM_TOTALS_H

#include "utils/sim/launch.h"

/* Runs the command, writes the file, and ends as the command did. */
_Noreturn void run_for_totals(const struct simulation *simulation, const char *path);

#endif
