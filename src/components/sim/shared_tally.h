/* A tally that simulated processes add to. They find it by its path for as long as it is open. */
#ifndef PAPILLON_COMPONENTS_SIM_SHARED_TALLY_H
#define PAPILLON_COMPONENTS_SIM_SHARED_TALLY_H

struct shared_tally {
    int descriptor; /* Of a file that holds a struct sim_shared_tally; close-on-exec. */
    char path[sizeof "/proc/2147483647/fd/2147483647"];
};

int shared_tally_create(struct shared_tally *tally);

#endif
