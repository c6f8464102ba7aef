/* The components' own events, as papi_native_avail shows them. */
#ifndef PAPILLON_UTILS_SHARED_NATIVE_LISTING_H
#define PAPILLON_UTILS_SHARED_NATIVE_LISTING_H

#include "utils/shared/events.h"

enum native_check {
    NATIVES_UNCHECKED,
    NATIVES_MARKED,   /* What can't be counted gets "<NA>". */
    NATIVES_AVAILABLE /* It is left out. An event stays if one of its masks can be counted. */
};

struct native_listing {
    /* Lists that end with NULL, or NULL: parts of which a name needs one, and must have none. */
    const char *const *included;
    const char *const *excluded;
    bool hides_masks;
    enum native_check check;
    int beside; /* As for event_verdict(). */
};

/* Steps to the next event, or mask, that the listing shows. */
bool natives_next(const struct native_listing *listing, struct event_walk *walk,
                  PAPI_event_info_t *info);

/* The boxes of every working component, and the closing line. */
void natives_print(const struct native_listing *listing);

/* An array of native_json(). */
json_t *natives_json(const struct native_listing *listing);

json_t *native_json(const struct native_listing *listing, const PAPI_event_info_t *info);

/* Everything about one event, with its masks, in the layout of papi_native_avail or papi_avail. */
typedef void native_printer(const PAPI_event_info_t *info);
native_printer native_print_alone, native_print_in_bars;

#endif
