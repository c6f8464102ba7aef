#include "core/handles.h"

#include "core/defaults.h"
#include "core/library.h"
#include "os/error.h"

#include <stdlib.h>

/* Blocks are kept for good: another thread may be looking up a stale handle. */
struct handle_block *_Atomic handle_blocks[HANDLE_BLOCKS];
static int none_free_below;

int handle_refuse(int handle)
{
    const char *remedy = library_level() == PAPI_NOT_INITED
                             ? "call PAPI_library_init, then PAPI_create_eventset"
                             : "make one with PAPI_create_eventset; a forked child needs its own";

    return reported(fail_with(PAPI_ENOEVST, "no event set has handle %d; %s", handle, remedy));
}

int handle_give(struct event_set *set, int *handle)
{
    for (int number = none_free_below; number < HANDLE_BLOCKS * HANDLES_PER_BLOCK; number++) {
        struct handle_block *_Atomic *place = &handle_blocks[number / HANDLES_PER_BLOCK];

        if (!*place)
            *place = calloc(1, sizeof **place);

        struct handle_block *block = *place;

        if (!block)
            return fail_no_memory();
        if (block->used == HANDLES_PER_BLOCK) {
            number |= HANDLES_PER_BLOCK - 1;
        } else if (!block->sets[number % HANDLES_PER_BLOCK]) {
            block->sets[number % HANDLES_PER_BLOCK] = set;
            block->used++;
            none_free_below = number + 1;
            *handle = number;
            return PAPI_OK;
        }
    }
    return fail_with(PAPI_ENOMEM, "there are already %d event sets; destroy some",
                     HANDLE_BLOCKS * HANDLES_PER_BLOCK);
}

void handle_free(int handle)
{
    struct handle_block *block = handle_blocks[handle / HANDLES_PER_BLOCK];

    block->sets[handle % HANDLES_PER_BLOCK] = NULL;
    block->used--;
    if (handle < none_free_below)
        none_free_below = handle;
}
