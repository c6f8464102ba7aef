#include "regions/launcher.h"

#include "os/clock.h"
#include "regions/hash.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct launcher {
    const char *rank;
    const char *size;
    const char *job[3];
    bool is_also_in_scripts; /* A batch script is rank 0 of a job with no size. */
};

/* MPI's own launchers come first: inside a Slurm allocation, Slurm's variables are those of their
 * daemons, and differ from node to node. */
static const struct launcher launchers[] = {
    {"OMPI_COMM_WORLD_RANK",
     "OMPI_COMM_WORLD_SIZE",
     {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"},
     false},
    {"ALPS_APP_PE", NULL, {"ALPS_APP_ID"}, false},
    {"PALS_RANKID", NULL, {"PALS_APID"}, false},
    {"PMI_RANK", "PMI_SIZE", {"PMI_JOBID", "SLURM_JOB_ID", "PBS_JOBID"}, false},
    {"PMIX_RANK", "SLURM_STEP_NUM_TASKS", {"PMIX_NAMESPACE"}, false},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", {"SLURM_JOB_ID", "SLURM_STEP_ID"}, true},
};

/* Taken at load time, so that children forked before the first region have it too. */
static pid_t launched_process;
static int64_t launched_ns;

__attribute__((constructor)) static void note_launch(void)
{
    launched_process = getpid();
    launched_ns = clock_real_ns();
}

/* -1 if the variable is unset or no such number. */
static int number_in(const char *variable)
{
    const char *text = variable ? getenv(variable) : NULL;
    char *end;

    if (!text)
        return -1;

    const long number = strtol(text, &end, 10);

    return end != text && *end == '\0' && number >= 0 && number < INT_MAX ? (int)number : -1;
}

static void write_key(uint64_t hash, char key[JOB_KEY_SIZE])
{
    snprintf(key, JOB_KEY_SIZE, "%016" PRIx64, hash);
}

void launcher_key_of(const char *name, char key[JOB_KEY_SIZE])
{
    write_key(hash_text(0, name), key);
}

struct job_place launcher_find_place(void)
{
    const char *name = getenv("PAPI_HL_JOB");
    struct job_place place = {.is_forked = getpid() != launched_process};
    uint64_t hash = hash_text((uint64_t)launched_ns ^ (uint64_t)launched_process << 40, "alone");

    for (size_t i = 0; i < sizeof launchers / sizeof launchers[0]; i++) {
        const struct launcher *launcher = &launchers[i];

        if (number_in(launcher->rank) < 0)
            continue;
        place.rank = number_in(launcher->rank);
        place.size = number_in(launcher->size) > place.rank ? number_in(launcher->size) : 0;
        place.may_have_peers =
            place.rank > 0 || place.size > 1 || (place.size == 0 && !launcher->is_also_in_scripts);
        hash = hash_text((uint64_t)place.size, launcher->rank);
        for (size_t j = 0; j < sizeof launcher->job / sizeof launcher->job[0]; j++)
            if (launcher->job[j] && getenv(launcher->job[j]))
                hash = hash_text(hash, getenv(launcher->job[j]));
        break;
    }
    place.may_share_rank = place.is_forked || (name && *name);
    place.may_have_peers |= name && *name;
    write_key(name && *name ? hash_text(0, name) : hash, place.key);
    return place;
}
