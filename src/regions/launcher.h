/* Which job this process is part of, from what MPI launchers and batch systems export. */
#ifndef PAPILLON_REGIONS_LAUNCHER_H
#define PAPILLON_REGIONS_LAUNCHER_H

#include <stdbool.h>

enum { JOB_KEY_SIZE = 17 };

struct job_place {
    int rank;
    int size; /* 0 if unknown. */
    /* Equal in all processes of a job. Without an id from the launcher, also in a rerun. */
    char key[JOB_KEY_SIZE];
    bool is_forked;      /* A copy of the process that was launched. */
    bool may_share_rank; /* So a file of this rank in this job is no sign of an earlier run. */
    bool may_have_peers; /* Processes that are not its descendants may be in the job. */
};

struct job_place launcher_find_place(void);

/* The key of the processes that are given `name` in PAPI_HL_JOB. */
void launcher_key_of(const char *name, char key[JOB_KEY_SIZE]);

#endif
