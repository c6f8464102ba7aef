/* Watching the heap, and making it run out. Linking heap.c replaces malloc for the whole program.
 */
#ifndef PAPILLON_COUNTING_HEAP_H
#define PAPILLON_COUNTING_HEAP_H

#include <stdbool.h>
#include <stddef.h>

size_t heap_in_use(void);

/* After `successes` more allocations by the calling thread, its next `failures` fail. */
void heap_fail(long successes, long failures);

/* Of the failures that were asked for. */
bool heap_has_failed(void);

#endif
