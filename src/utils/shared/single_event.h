#ifndef PAPILLON_UTILS_SHARED_SINGLE_EVENT_H
#define PAPILLON_UTILS_SHARED_SINGLE_EVENT_H

#include "utils/shared/native_listing.h"

#define SINGLE_EVENT_EXIT_STATUS                                                                 \
    "0 on success; 1 on a failure, or if the event of -e is unknown or can't be counted; 2 for " \
    "a wrong command line."

/* The whole output of -e NAME, for an event of any kind. Returns the exit status: success if the
 * event, or one of its masks, can be counted. */
int show_single_event(const char *title, const char *name, native_printer *print_native,
                      bool as_json);

#endif
