/* Times the library's calls in ticks of PAPI_get_real_cyc, and sums the timings up. */
#ifndef PAPILLON_UTILS_SHARED_TIMINGS_H
#define PAPILLON_UTILS_SHARED_TIMINGS_H

#include <jansson.h>
#include <stddef.h>

enum { MAX_TIMINGS = 100000000 };

enum timed_call {
    TIMED_NOTHING, /* The loop and the clock alone. */
    TIMED_START_STOP,
    TIMED_READ,
    TIMED_READ_TS,
    TIMED_ACCUM,
    TIMED_RESET
};

/* Fills `ticks` with the times of `count` calls on a stopped set, which it leaves stopped. A call
 * that fails ends the program. */
void time_calls(enum timed_call call, int set, long long *ticks, size_t count);

struct summary {
    long long min, max;
    double mean, deviation;
};

/* `count` must not be 0. */
struct summary summarise(const long long *samples, size_t count);

json_t *summary_json(const struct summary *summary);

#endif
