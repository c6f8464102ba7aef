/* What counting.c offers the rest of the core, beside its part of event_set.h. */
#ifndef PAPILLON_CORE_COUNTING_H
#define PAPILLON_CORE_COUNTING_H

#include "core/set_state.h"

/* Under the library lock, for a running set whose counters are about to close. */
void set_take_final_snapshot(struct event_set *set);

#endif
