/* The events of a component whose values are numbers in files under /sys and /proc. Its init()
 * fills a table; file_counters.h does the counting. */
#ifndef PAPILLON_COMPONENTS_SHARED_FILE_EVENTS_H
#define PAPILLON_COMPONENTS_SHARED_FILE_EVENTS_H

#include "components/component.h"

enum { FILE_EVENT_NAME_SIZE = 128, FILE_PATH_SIZE = 192, FILE_KEY_SIZE = 32 };

/* What the library's own reading of these files adds to a number, to be left out. */
enum own_share { OWN_NOTHING, OWN_BYTES_READ, OWN_READ_CALLS };

/* One number in a file. Zero is the usual case of each field. */
struct file_number {
    char path[FILE_PATH_SIZE]; /* "/proc/self/..." stands for the process that is counted. */
    char key[FILE_KEY_SIZE];  /* The first word of its line, without a colon; "": the first line. */
    unsigned column;          /* Among the words after the key, from 0. */
    uint64_t wraps_at;        /* It starts again from 0 here, unless it is seen to go past. */
    uint64_t most_per_second; /* With wraps_at: sets how often it is looked at between reads. */
    uint64_t sticks_at;       /* It stops counting here. */
    enum own_share own_share;
};

/* The value is the sum of the event's numbers times `factor`. */
struct file_event {
    char name[FILE_EVENT_NAME_SIZE];
    char description[FILE_EVENT_NAME_SIZE];
    const char *unit;
    enum value_kind kind;
    enum value_scope scope;
    uint64_t factor; /* 0 counts as 1. */
    bool is_alias;   /* Resolves, but is not listed. */
    bool is_sum;     /* Adding it again adds a number to it. */

    /* The table's own. */
    struct file_number *numbers;
    size_t number_count;
    const char *if_denied;
};

struct file_events {
    const char *if_denied; /* The remedy for a file that the user may not read, or NULL. */
    struct file_event *events;
    size_t count;
    size_t room;
    bool out_of_memory;
};

/* Copies both. */
void file_events_add(struct file_events *table, const struct file_event *event,
                     const struct file_number *number);

/* By its exact name; NULL if there is none. */
const struct file_event *file_events_find(const struct file_events *table, const char *name);

void file_events_free(struct file_events *table);

int file_events_list(const struct file_events *table, list_visitor *visit, void *context);
int file_events_resolve(const struct file_events *table, const char *name,
                        struct counter_spec *spec);

const struct file_event *file_event_of(const struct counter_spec *spec);

#endif
