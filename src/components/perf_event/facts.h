#ifndef PAPILLON_PERF_EVENT_FACTS_H
#define PAPILLON_PERF_EVENT_FACTS_H

#include "components/component.h"

/* Asks the kernel how many counters there are, and what is permitted. */
void perf_get_facts(struct component_facts *facts);

#endif
