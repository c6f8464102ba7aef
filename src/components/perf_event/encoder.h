/* The sources of native event names. names.c asks them in turn. */
#ifndef PAPILLON_PERF_EVENT_ENCODER_H
#define PAPILLON_PERF_EVENT_ENCODER_H

#include "components/perf_event/core_types.h"

/* Arrives zeroed. */
struct encoding {
    struct perf_code code;
    bool is_core;     /* Counted by the core's PMU. names.c sets the type of a raw code. */
    bool is_verbatim; /* The user gave the code itself, so it is not checked against a list. */
    bool excludes_guest;
    bool excludes_host;
    uint8_t precise_level; /* For overflow only. */
    uint64_t counters;     /* Those that can count it, as in struct table_native; 0 if unknown. */
    struct backend_event backend_event; /* Its entry is NULL unless a back end encoded it. */
};

struct encoder {
    /* `name` has lost the prefix that names a core type, and the modifiers u, k, h and cpu.
     * PAPI_ENOEVNT, which needs no sentence, passes it to the next encoder. */
    int (*resolve)(const struct core_type *core, const char *name, struct encoding *encoding);
    /* Names without a core type's prefix. One that an earlier encoder listed is left out. */
    int (*list)(const struct core_type *core, list_visitor *visit, void *context);
    /* Its list has events that may not work here, and few enough to try each. */
    bool lists_untried_events;
};

extern const struct encoder table_encoder;
extern const struct encoder backend_encoder;
extern const struct encoder generic_encoder;
extern const struct encoder sysfs_encoder;
extern const struct encoder file_encoder;
extern const struct encoder libpfm_encoder;

#endif
