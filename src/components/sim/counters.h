/* A group of simulated events, open on one tally. A spec's detail is its struct sim_event *. */
#ifndef PAPILLON_COMPONENTS_SIM_COUNTERS_H
#define PAPILLON_COMPONENTS_SIM_COUNTERS_H

#include "components/component.h"

int sim_open(const struct counter_request *request, struct counters **opened);
void sim_close(struct counters *counters);
int sim_start(struct counters *counters);
int sim_stop(struct counters *counters);
int sim_read(struct counters *counters, struct reading *reading);

#endif
