#ifndef PAPILLON_PERF_EVENT_MODIFIERS_H
#define PAPILLON_PERF_EVENT_MODIFIERS_H

#include "components/perf_event/native.h"

/* Moves the modifiers that every event takes from `name` to `native`: u, k and h, each with "=0",
 * "=1" or neither, perf's runs of those letters (":uk", "cpu/cycles/k"), and cpu=N. */
int take_modifiers(char *name, struct perf_native *native);

/* The kernel's field for a modifier of a core's events, given by its name or by libpfm4's letter
 * (c, e, i or t); NULL for any other. */
const char *filter_field(const char *modifier);

#endif
