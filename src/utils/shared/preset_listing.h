/* The table of presets and users' events, as papi_avail shows it. */
#ifndef PAPILLON_UTILS_SHARED_PRESET_LISTING_H
#define PAPILLON_UTILS_SHARED_PRESET_LISTING_H

#include "utils/shared/events.h"

struct preset_listing {
    unsigned categories; /* PAPI_PRESET_BIT_*, of which an event needs one; 0 for every event. */
    bool available_only;
    bool is_detailed;
    int beside; /* As for event_verdict(). */
};

/* The table and its closing line, and why no preset can be counted if that is so. Returns the
 * number of rows. */
int presets_print(const struct preset_listing *listing);

/* An array of preset_json(). */
json_t *presets_json(const struct preset_listing *listing);

json_t *preset_json(const PAPI_event_info_t *info, const struct verdict *verdict);

/* Everything about one event, a label to a line. */
void preset_print_alone(const PAPI_event_info_t *info);

#endif
