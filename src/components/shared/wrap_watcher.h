/* One thread that looks at counters often enough to see each wrap, however rarely the program
 * reads them. It exists only while something is watched. Add and remove under the library lock. */
#ifndef PAPILLON_COMPONENTS_SHARED_WRAP_WATCHER_H
#define PAPILLON_COMPONENTS_SHARED_WRAP_WATCHER_H

#include <stdbool.h>
#include <stdint.h>

struct watch {
    void (*look)(void *context);
    void *context;
    uint64_t period_ms;
    struct watch *next;
};

int wrap_watcher_add(struct watch *watch);

/* When it returns, `look` is not running and won't run again. */
void wrap_watcher_remove(struct watch *watch, bool in_forked_child);

#endif
