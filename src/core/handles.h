/* The numbers by which programs know their event sets. Slots never move, so finding takes no lock.
 */
#ifndef PAPILLON_CORE_HANDLES_H
#define PAPILLON_CORE_HANDLES_H

#include <stdatomic.h>
#include <stddef.h>

enum { HANDLES_PER_BLOCK = 1024, HANDLE_BLOCKS = 4096 };

struct event_set;

struct handle_block {
    struct event_set *_Atomic sets[HANDLES_PER_BLOCK];
    int used;
};

extern struct handle_block *_Atomic handle_blocks[HANDLE_BLOCKS]
    __attribute__((visibility("hidden")));

/* NULL if no set has the handle. */
static inline struct event_set *handle_find(int handle)
{
    const unsigned number = (unsigned)handle;

    if (number / HANDLES_PER_BLOCK >= HANDLE_BLOCKS)
        return NULL;

    struct handle_block *block =
        atomic_load_explicit(&handle_blocks[number / HANDLES_PER_BLOCK], memory_order_relaxed);

    return block ? atomic_load_explicit(&block->sets[number % HANDLES_PER_BLOCK],
                                        memory_order_relaxed)
                 : NULL;
}

/* Returns PAPI_ENOEVST, with its sentence. */
int handle_refuse(int handle) __attribute__((cold));

/* Both under the library lock. The lowest free handle is given. */
int handle_give(struct event_set *set, int *handle);
void handle_free(int handle);

#endif
