/* A list of events and metric groups as users type it in PAPI_EVENTS. */
#ifndef PAPILLON_REGIONS_EVENT_LIST_H
#define PAPILLON_REGIONS_EVENT_LIST_H

#include <stddef.h>

enum { EVENT_LIST_MAX_BYTES = 64 << 10, EVENT_LIST_MAX_ITEMS = 1024 };

enum listed_mode { LISTED_PLAIN, LISTED_DELTA, LISTED_INSTANT };

struct listed_name {
    const char *name;
    enum listed_mode mode;
};

struct event_list {
    struct listed_name *items;
    size_t count;
    char *text; /* What the names point into. */
};

int event_list_parse(const char *text, struct event_list *list);
void event_list_free(struct event_list *list);

#endif
