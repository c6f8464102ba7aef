/* What libsde offers the sde component. The two libraries may come from different releases, so a
 * change to anything here needs a new symbol. */
#ifndef PAPILLON_SDE_TOOL_H
#define PAPILLON_SDE_TOOL_H

#include "sde_lib.h"

#include <pthread.h>
#include <stdbool.h>

#define SDE_TOOL_SYMBOL "papix_sde_tool_v1"

/* Lives as long as the process. */
struct sde_event;

/* The values of delta counters at some moment; one block from malloc. */
struct sde_baselines;

struct sde_nature {
    enum {
        SDE_AWAITED, /* Only a tool has named it so far. It reads as 0. */
        SDE_GONE,    /* Unregistered. Reading it fails. */
        SDE_DELTA,   /* The difference of two reads is meaningful. */
        SDE_INSTANT,
        SDE_RELATIVE, /* A group that makes sense only against its members' baselines. */
        SDE_POINTER   /* A read locks, and allocates what it returns. */
    } form;
    bool is_double;
    bool announces; /* Calls its listeners. */
    /* On a clock that ticks at each unregistration in the process: */
    uint64_t now;
    uint64_t withdrawn_at; /* When it or a member was last unregistered, or 0. */
};

/* Is called after each increment that `thread` makes. */
struct sde_listener {
    pthread_t thread;
    void (*notify)(struct sde_listener *listener, long long count);
    struct sde_listener *next;
};

/* Functions that return int give an SDE_ code. */
struct sde_tool {
    /* By "LIBRARY::EVENT", in any case if no spelling is exact. Makes an awaited event if need be.
     */
    int (*find)(const char *name, struct sde_event **event);
    /* The registered events in order: the first after NULL, and NULL after the last. */
    struct sde_event *(*next)(const struct sde_event *event);
    const char *(*name)(const struct sde_event *event);
    /* Both strings stay valid. "" if the library gave none. */
    const char *(*description)(const struct sde_event *event);
    struct sde_nature (*nature)(struct sde_event *event);

    /* `baselines` may be NULL, as may `*baselines` at first. A double comes as its bit pattern. */
    int (*read)(struct sde_event *event, const struct sde_baselines *baselines, long long *value);
    int (*take_baselines)(struct sde_event *event, struct sde_baselines **baselines);
    int (*write)(struct sde_event *event, long long value);

    void (*listen)(struct sde_event *event, struct sde_listener *listener);
    void (*stop_listening)(struct sde_event *event, struct sde_listener *listener,
                           bool in_forked_child);
};

#endif
