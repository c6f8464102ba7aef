/* The thread that writes the report from time to time. */
#ifndef PAPILLON_REGIONS_FLUSHER_H
#define PAPILLON_REGIONS_FLUSHER_H

#include <stdbool.h>
#include <stdint.h>

/* Calls `flush` after each interval, until that returns false. */
int flusher_start(int64_t interval_ns, bool (*flush)(void));

/* The CPU time of its flushes so far, which is not the program's. */
int64_t flusher_cpu_ns(void);

#endif
