#include "utils/validate/loops.h"

#include <endian.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/prctl.h>

/* The body finds the rounds left in %0, a scratch register in %1, and memory at %2. The vector
 * registers start at zero, which no operation is slow on. */
#define LOOP(name, beginning, body)                                                      \
    static void name(struct walk *unused, uint64_t rounds)                               \
    {                                                                                    \
        static _Alignas(64) unsigned char memory[LOOP_MEMORY_BYTES];                     \
        uint64_t scratch = 0;                                                            \
                                                                                         \
        (void)unused;                                                                    \
        __asm__ volatile(".irp n,0,1,2,3,4,5\n movi v\\n\\().2d, #0\n .endr\n" beginning \
                         ".p2align 6\n"                                                  \
                         "9:\n" body "subs %0, %0, #1\n b.ne 9b\n 8:\n"                  \
                         : "+r"(rounds), "+&r"(scratch)                                  \
                         : "r"(memory)                                                   \
                         : "cc", "memory", "v0", "v1", "v2", "v3", "v4", "v5");          \
    }

#define VECTOR_LOOP(name, beginning, reg, type)                                        \
    LOOP(name, beginning,                                                              \
         ".irp n,1,2,3\n fadd " reg "\\n\\()" type ", " reg "0" type ", " reg "0" type \
         "\n .endr\n"                                                                  \
         ".irp n,4,5\n fmul " reg "\\n\\()" type ", " reg "0" type ", " reg "0" type "\n .endr\n")

#define FMA_LOOP(name, type) \
    LOOP(name, "", ".irp n,1,2,3,4\n fmla v\\n\\()" type ", v0" type ", v0" type "\n .endr\n")

#define WITH_SVE ".arch_extension sve\n"

LOOP(add_integers, "", ".rept 16\n add %1, %1, %2\n .endr\n")
LOOP(load, "", ".irp n,0,1,2,3,4,5,6,7\n ldr %1, [%2, #64*\\n]\n .endr\n")
LOOP(store, "", ".irp n,0,1,2,3,4,5,6,7\n str %1, [%2, #64*\\n]\n .endr\n")
LOOP(branch, "",
     "cmp %0, #0\n"
     ".rept 2\n b.ne 1f\n nop\n 1:\n .endr\n"
     ".rept 3\n b.eq 8f\n .endr\n"
     ".rept 4\n b 1f\n nop\n 1:\n .endr\n")
LOOP(divide, "fmov d1, #1.0\n fmov d2, #1.0\n",
     ".rept 3\n fdiv d2, d2, d1\n .endr\n .rept 2\n fsqrt d2, d2\n .endr\n")
LOOP(synchronise, "",
     "ldxr %1, [%2]\n stxr %w1, xzr, [%2]\n" /* The second store has no reservation. */
     "stxr %w1, xzr, [%2]\n dmb ish\n")
VECTOR_LOOP(double_128, "", "v", ".2d")
VECTOR_LOOP(single_128, "", "v", ".4s")
VECTOR_LOOP(double_sve, WITH_SVE, "z", ".d")
VECTOR_LOOP(single_sve, WITH_SVE, "z", ".s")
LOOP(fma_double, "", ".irp n,1,2,3,4\n fmadd d\\n, d0, d0, d\\n\n .endr\n")
FMA_LOOP(fma_double_128, ".2d")
FMA_LOOP(fma_single_128, ".4s")

size_t assembly_loops(struct loop loops[MAX_ASSEMBLY_LOOPS])
{
    const int sve = getauxval(AT_HWCAP) & HWCAP_SVE ? prctl(PR_SVE_GET_VL) : -1;
    const unsigned sve_bytes = sve > 0 ? (unsigned)sve & PR_SVE_VL_LEN_MASK : 0;
    const struct loop all[] = {
        {"integers", add_integers, .chained_integer_adds = 16},
        {"loads", load, .loads = 8},
        {"stores", store, .stores = 8},
        {"branches", branch, .taken_branches = 2, .untaken_branches = 3, .jumps = 4,
         .other_instructions = 1},
        {"barriers", synchronise, .barriers = 1, .passing_conditional_stores = 1,
         .failing_conditional_stores = 1, .other_instructions = 1},
        {"double-128", double_128, .adds = 3, .multiplies = 2, .lanes = 2},
        {"single-128", single_128, .adds = 3, .multiplies = 2, .lanes = 4, .is_single = true},
        {"double-sve", sve_bytes ? double_sve : NULL, .adds = 3, .multiplies = 2,
         .lanes = sve_bytes / 8},
        {"single-sve", sve_bytes ? single_sve : NULL, .adds = 3, .multiplies = 2,
         .lanes = sve_bytes / 4, .is_single = true},
        {"fma-double", fma_double, .fused_multiply_adds = 4, .lanes = 1},
        {"fma-double-128", fma_double_128, .fused_multiply_adds = 4, .lanes = 2},
        {"fma-single-128", fma_single_128, .fused_multiply_adds = 4, .lanes = 4, .is_single = true},
        {"divides", divide, .divides = 3, .square_roots = 2, .lanes = 1},
    };
    size_t count = 0;

    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i].run)
            loops[count++] = all[i];
    return count;
}

bool write_code_block(unsigned char block[CODE_BLOCK_BYTES], const unsigned char *target)
{
    enum { NOP_COUNT = 12 };
    const uint32_t nop = 0xd503201f;
    const uint32_t ret = 0xd65f03c0;
    const uint32_t jump = 0x14000000;
    const uint32_t distance_mask = 0x03ffffff;
    uint32_t words[NOP_COUNT + 1];
    const unsigned char *last = block + NOP_COUNT * sizeof *words;

    for (size_t i = 0; i < NOP_COUNT; i++)
        words[i] = htole32(nop);
    words[NOP_COUNT] =
        htole32(target ? jump | ((uint32_t)((target - last) / 4) & distance_mask) : ret);
    memcpy(block, words, sizeof words);
    __builtin___clear_cache((char *)block, (char *)block + sizeof words);
    return true;
}
