/* Loops in assembly, and what they count. */
#ifndef PAPILLON_SIM_INSIDE_LOOPS_H
#define PAPILLON_SIM_INSIDE_LOOPS_H

#include "counting/shared/sets.h"
#include "sim/kernels.h"

typedef void loop(long rounds, void *memory);

/* The body finds `memory` in %rsi, must keep %rdi, and may use the labels from 2 up. A round has
 * two more instructions, of which one is a conditional branch. */
#define LOOP(name, body)                                                                        \
    __asm__(".pushsection .text\n.p2align 6\n" #name ":\n1:\n" body "\ndec %rdi\njnz 1b\nret\n" \
            ".popsection");                                                                     \
    __attribute__((visibility("hidden"))) loop name

/* What `rounds` rounds add to the values of the stopped set, less the cost of the call. */
void count_loop(int set, loop *work, long rounds, void *memory, long long *values);

enum exact_count {
    INSTRUCTIONS,
    LOADS,
    STORES,
    CONDITIONALS,
    TAKEN,
    JUMPS,
    CALLS,
    RETURNS,
    INDIRECTS,
    SYNCHRONISATIONS,
    PREFETCHES,
    FP_INSTRUCTIONS,
    FP_OPERATIONS,
    SP_OPERATIONS,
    DP_OPERATIONS,
    SP_VECTORS,
    DP_VECTORS,
    ADDS,
    MULTIPLIES,
    FMAS,
    DIVIDES,
    ROOTS,
    RECIPROCALS,
    EXACT_COUNTS
};

void expect_of_each_round(loop *work, const long long expected[EXACT_COUNTS]);

/* A case in which each pass of the body has just these counts, and 0 of all the others. */
#define BODY_COUNTS(name, body, ...)                                               \
    LOOP(loop_##name, body);                                                       \
    CASE(name)                                                                     \
    {                                                                              \
        expect_of_each_round(loop_##name, (long long[EXACT_COUNTS]){__VA_ARGS__}); \
    }

/* Memory that has never been in a cache. */
void *fresh_memory(size_t bytes);

/* From the hardware info. `level` starts at 1. */
PAPI_mh_cache_info_t data_cache(int level);
PAPI_mh_tlb_info_t data_tlb(void);

#endif
