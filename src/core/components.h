/* The components by index, each started on first use. Index 0 is the CPU. */
#ifndef PAPILLON_CORE_COMPONENTS_H
#define PAPILLON_CORE_COMPONENTS_H

#include "components/component.h"

int components_count(void);

/* NULL if the index is out of range. */
const struct component *component_at(int index);

/* By name or short name, in any case; -1 if there is none. */
int component_index(const char *name, size_t length);

/* Starts the component if need be. PAPI_ECMP_DISABLED, with the reason, if it can't work. */
int component_start(int index);

/* Why the component is disabled (a PAPI code and a sentence), or PAPI_OK and "". */
int component_status(int index, const char **reason);

/* Zeroes for a component that is disabled. */
void component_get_facts(int index, struct component_facts *facts);

/* Only before init. */
int component_disable(int index);

void components_release(void);

#endif
