/* A rank's file in papi_hl_output. Ranks agree on the directory with no lock and no messages, and
 * nothing but rank files ever lies in it, since PAPI's script fails on anything else. */
#ifndef PAPILLON_REGIONS_DIRECTORY_H
#define PAPILLON_REGIONS_DIRECTORY_H

#include "regions/launcher.h"

#include <limits.h>
#include <stdio.h>
#include <sys/types.h>

#define OUTPUT_DIRECTORY_NAME "papi_hl_output"

/* A descriptor that the program may close, and whose number it may then use again. */
struct held_file {
    int descriptor;
    dev_t device;
    ino_t inode; /* 0 if nothing is held. */
};

void held_file_take(struct held_file *file, int descriptor);
bool held_file_is_intact(const struct held_file *file);
void held_file_close(struct held_file *file);

/* Starts zeroed, but for the first two fields. */
struct output {
    char parent[PATH_MAX];
    struct job_place place;
    struct held_file directory; /* Held open, since a later run may rename it. */
    char name[32];
};

typedef int output_writer(FILE *stream, void *context);

/* Replaces the rank's file in one step. The first call claims it, and moves an earlier run away. */
int output_publish(struct output *output, output_writer *write, void *context);

/* A file with no name, beside the directory. */
int output_open_scratch(const struct output *output, struct held_file *file);

/* Whether the directory at `path` holds files of the job with that key. */
bool output_is_of_job(const char *path, const char *key);

#endif
