/* How a simulated program reaches the simulator. */
#ifndef PAPILLON_COMPONENTS_SIM_CLIENT_H
#define PAPILLON_COMPONENTS_SIM_CLIENT_H

#include "components/sim/protocol.h"

#include <stdbool.h>

/* Valgrind takes these five instructions for a request, and a real CPU for nothing at all. They
 * are spelt out so that a library built without Valgrind still works under another's papi_sim. */
static inline uintptr_t sim_request(enum sim_request request, uintptr_t first, uintptr_t second)
{
    uintptr_t result = 0;

#if defined(__x86_64__) && defined(__LP64__)
    const uintptr_t words[6] = {request, first, second};

    __asm__ volatile("rolq $3, %%rdi; rolq $13, %%rdi; rolq $61, %%rdi; rolq $51, %%rdi;"
                     "xchgq %%rbx, %%rbx"
                     : "+d"(result)
                     : "a"(words)
                     : "cc", "memory");
#else
    (void)request;
    (void)first;
    (void)second;
#endif
    return result;
}

static inline bool sim_is_running(void)
{
    return sim_request(SIM_ASK_VERSION, 0, 0) != 0;
}

/* Why this build has no simulator, and the remedy; NULL if it has one. */
extern const char *const sim_absence;

#endif
