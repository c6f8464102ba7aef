/* Loops whose instructions are known, one file for each architecture. */
#ifndef PAPILLON_UTILS_VALIDATE_LOOPS_H
#define PAPILLON_UTILS_VALIDATE_LOOPS_H

#include "utils/validate/kernel.h"

/* What one round holds, apart from the loop's own decrement and taken branch. */
struct loop {
    const char *name;
    void (*run)(struct walk *unused, uint64_t rounds);
    bool is_compiled; /* Written in C, so only its floating-point work is known. */
    unsigned chained_integer_adds;
    unsigned loads;
    unsigned stores;
    unsigned taken_branches;
    unsigned untaken_branches;
    unsigned jumps;
    unsigned barriers;
    unsigned passing_conditional_stores;
    unsigned failing_conditional_stores;
    unsigned other_instructions;
    unsigned adds; /* From here on, floating point. */
    unsigned multiplies;
    unsigned fused_multiply_adds;
    unsigned divides;
    unsigned square_roots;
    unsigned lanes;
    bool is_single;
};

enum { MAX_ASSEMBLY_LOOPS = 24, LOOP_MEMORY_BYTES = 512 };

/* Those that this CPU can run; none on an architecture without a file. */
size_t assembly_loops(struct loop loops[MAX_ASSEMBLY_LOOPS]);

enum { CODE_BLOCK_BYTES = 64, CODE_JUMP_REACH = 128 << 20 };

/* Writes no-ops and then a jump to `target`, or a return if that is NULL. False on an architecture
 * without a file. */
bool write_code_block(unsigned char block[CODE_BLOCK_BYTES], const unsigned char *target);

#endif
