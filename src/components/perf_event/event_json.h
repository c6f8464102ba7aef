/* Native events from the JSON files that perf, Intel and Arm publish. */
#ifndef PAPILLON_PERF_EVENT_EVENT_JSON_H
#define PAPILLON_PERF_EVENT_EVENT_JSON_H

#include "presets/table.h"

enum { EVENT_JSON_MAX_BYTES = 16 << 20, EVENT_JSON_MAX_FIELDS = 12 };

/* What to store in one of the fields that the kernel names in the PMU's format folder. */
struct field_value {
    const char *field; /* Static. */
    uint64_t value;
};

struct json_event {
    const char *name;
    const char *description;
    const char *pmu;   /* The type of core that the file says it is for, or NULL. Static. */
    uint64_t counters; /* As in struct table_native; 0 if the file doesn't say. */
    size_t field_count;
    struct field_value fields[EVENT_JSON_MAX_FIELDS];
};

struct json_reader {
    /* The name and the description last only for the call. */
    int (*define)(void *context, const struct json_event *event);
    table_complaint *complain;
    void *context;
};

/* Passes on the core's events, and skips metrics and uncore events. Fails only if `define` does or
 * memory is short: faults go to `complain`. */
int event_json_parse(const char *path, const char *text, const struct json_reader *reader);

#endif
