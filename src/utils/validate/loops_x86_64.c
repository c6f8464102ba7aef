#include "utils/validate/loops.h"

#include <string.h>

/* The body finds the rounds left in %0, a scratch register in %1, and memory at %2. The vector
 * registers start at zero, which no operation is slow on. */
#define LOOP(name, body, ending)                                                            \
    static void name(struct walk *unused, uint64_t rounds)                                  \
    {                                                                                       \
        static _Alignas(64) unsigned char memory[LOOP_MEMORY_BYTES];                        \
        uint64_t scratch = 0;                                                               \
                                                                                            \
        (void)unused;                                                                       \
        __asm__ volatile(".irp n,0,1,2,3,4,5\n xorps %%xmm\\n, %%xmm\\n\n .endr\n"          \
                         ".p2align 6\n"                                                     \
                         "9:\n" body "sub $1, %0\n jnz 9b\n" ending                         \
                         : "+r"(rounds), "+&r"(scratch)                                     \
                         : "r"(memory)                                                      \
                         : "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5"); \
    }

#define SSE_LOOP(name, type)                                     \
    LOOP(name,                                                   \
         ".irp n,1,2,3\n add" type " %%xmm0, %%xmm\\n\n .endr\n" \
         ".irp n,4,5\n mul" type " %%xmm0, %%xmm\\n\n .endr\n",  \
         "")

#define AVX_LOOP(name, type, reg)                                                     \
    LOOP(name,                                                                        \
         ".irp n,1,2,3\n vadd" type " %%" reg "0, %%" reg "0, %%" reg "\\n\n .endr\n" \
         ".irp n,4,5\n vmul" type " %%" reg "0, %%" reg "0, %%" reg "\\n\n .endr\n",  \
         "vzeroupper")

#define FMA_LOOP(name, type, reg)                                                             \
    LOOP(name,                                                                                \
         ".irp n,1,2,3,4\n vfmadd231" type " %%" reg "0, %%" reg "0, %%" reg "\\n\n .endr\n", \
         "vzeroupper")

LOOP(add_integers, ".rept 16\n add %2, %1\n .endr\n", "")
LOOP(load, ".irp n,0,1,2,3,4,5,6,7\n mov 64*\\n(%2), %1\n .endr\n", "")
LOOP(store, ".irp n,0,1,2,3,4,5,6,7\n mov %1, 64*\\n(%2)\n .endr\n", "")
LOOP(branch,
     "test %0, %0\n"
     ".rept 2\n jnz 1f\n nop\n 1:\n .endr\n"
     ".rept 3\n jz 8f\n .endr\n"
     ".rept 4\n jmp 1f\n nop\n 1:\n .endr\n",
     "8:\n")
LOOP(divide,
     "cvtsi2sd %0, %%xmm1\n .rept 3\n divsd %%xmm1, %%xmm2\n .endr\n"
     ".rept 2\n sqrtsd %%xmm2, %%xmm2\n .endr\n",
     "")
LOOP(synchronise, "mfence\n", "")
SSE_LOOP(double_128, "pd")
SSE_LOOP(single_128, "ps")
AVX_LOOP(double_256, "pd", "ymm")
AVX_LOOP(single_256, "ps", "ymm")
AVX_LOOP(double_512, "pd", "zmm")
AVX_LOOP(single_512, "ps", "zmm")
FMA_LOOP(fma_double, "sd", "xmm")
FMA_LOOP(fma_double_256, "pd", "ymm")
FMA_LOOP(fma_single_256, "ps", "ymm")

size_t assembly_loops(struct loop loops[MAX_ASSEMBLY_LOOPS])
{
    const bool has_avx = __builtin_cpu_supports("avx");
    const bool has_avx512 = __builtin_cpu_supports("avx512f");
    const bool has_fma = __builtin_cpu_supports("fma");
    const struct loop all[] = {
        {"integers", add_integers, .chained_integer_adds = 16},
        {"loads", load, .loads = 8},
        {"stores", store, .stores = 8},
        {"branches", branch, .taken_branches = 2, .untaken_branches = 3, .jumps = 4,
         .other_instructions = 1},
        {"barriers", synchronise, .barriers = 1},
        {"double-128", double_128, .adds = 3, .multiplies = 2, .lanes = 2},
        {"single-128", single_128, .adds = 3, .multiplies = 2, .lanes = 4, .is_single = true},
        {"double-256", has_avx ? double_256 : NULL, .adds = 3, .multiplies = 2, .lanes = 4},
        {"single-256", has_avx ? single_256 : NULL, .adds = 3, .multiplies = 2, .lanes = 8,
         .is_single = true},
        {"double-512", has_avx512 ? double_512 : NULL, .adds = 3, .multiplies = 2, .lanes = 8},
        {"single-512", has_avx512 ? single_512 : NULL, .adds = 3, .multiplies = 2, .lanes = 16,
         .is_single = true},
        {"fma-double", has_fma ? fma_double : NULL, .fused_multiply_adds = 4, .lanes = 1},
        {"fma-double-256", has_fma ? fma_double_256 : NULL, .fused_multiply_adds = 4, .lanes = 4},
        {"fma-single-256", has_fma ? fma_single_256 : NULL, .fused_multiply_adds = 4, .lanes = 8,
         .is_single = true},
        {"divides", divide, .divides = 3, .square_roots = 2, .lanes = 1, .other_instructions = 1},
    };
    size_t count = 0;

    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        if (all[i].run)
            loops[count++] = all[i];
    return count;
}

bool write_code_block(unsigned char block[CODE_BLOCK_BYTES], const unsigned char *target)
{
    enum { NOP = 0x90, JMP = 0xe9, RET = 0xc3, NOP_COUNT = 40 };
    unsigned char *last = block + NOP_COUNT;
    const int32_t distance = target ? (int32_t)(target - (last + 1 + sizeof distance)) : 0;

    memset(block, NOP, NOP_COUNT);
    *last = target ? JMP : RET;
    memcpy(last + 1, &distance, sizeof distance);
    return true;
}
