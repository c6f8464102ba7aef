/* The report of one process, in the format that doc/regions.md describes. */
#ifndef PAPILLON_REGIONS_RANK_FILE_H
#define PAPILLON_REGIONS_RANK_FILE_H

#include "regions/selection.h"

#include <jansson.h>
#include <stdio.h>

enum { RANK_FILE_VERSION = 1 };

/* By enum value_scope and enum value_origin. */
extern const char *const scope_words[SCOPE_NODE + 1];
extern const char *const origin_words[ORIGIN_SIMULATED_MODEL + 1];

struct session;

/* Under the library lock. */
int rank_file_write(const struct session *session, FILE *stream);

#endif
