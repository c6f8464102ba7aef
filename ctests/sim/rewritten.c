/* The tool replaces Valgrind's code for FMAs and scalars, and drops writes of registers. */
#include "kernels.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

enum { PAGE = 4096 };

union vector {
    double doubles[4];
    float floats[8];
    uint64_t words[4];
};

/* Products of these are inexact, so two roundings would show. */
static const union vector doubles[3] = {{.doubles = {0.1, -1.7, 3.3, 1e10 / 3}},
                                        {.doubles = {0.3, 2.9, -0.7, 1e-10 / 7}},
                                        {.doubles = {-1 / 3.0, 0.9, 4.1, 5.3}}};
static const union vector floats[3] = {{.floats = {0.1F, -1.7F, 3.3F, 9, 0.7F, 6.1F, -2.3F, 8.9F}},
                                       {.floats = {0.3F, 2.9F, -0.7F, 7, 1.1F, -0.9F, 4.7F, 1.3F}},
                                       {.floats = {-0.3F, 0.9F, 4.1F, 5, 3.7F, 0.2F, 1.9F, -7.7F}}};

static void print(const char *name, const union vector *result)
{
    printf("%s:", name);
    for (int i = 0; i < 4; i++)
        printf(" %016" PRIx64, result->words[i]);
    putchar('\n');
}

/* The code finds its inputs in ymm1, ymm9 and ymm2 or at (%1), and leaves its result in ymm1. */
#define SHOW(inputs, code)                                                                        \
    __asm__ volatile("vmovupd (%1), %%ymm2; vmovupd 32(%1), %%ymm9; vmovupd 64(%1), %%ymm1;" code \
                     "; vmovupd %%ymm1, %0"                                                       \
                     : "=m"(result)                                                               \
                     : "r"(inputs)                                                                \
                     : "xmm1", "xmm2", "xmm9", "rax", "rcx", "cc", "memory");                     \
    print(code, &result);

#define SHOW_WIDTH(inputs, name, r)                          \
    SHOW(inputs, name " %%" r "mm2, %%" r "mm9, %%" r "mm1") \
    SHOW(inputs, name " (%1), %%" r "mm9, %%" r "mm1")
#define SHOW_PACKED(name)               \
    SHOW_WIDTH(doubles, name "pd", "y") \
    SHOW_WIDTH(floats, name "ps", "x")
#define SHOW_ALL(name)                  \
    SHOW_PACKED(name)                   \
    SHOW_WIDTH(doubles, name "sd", "x") \
    SHOW_WIDTH(floats, name "ss", "x")
#define SHOW_ORDER(order)          \
    SHOW_ALL("vfmadd" order)       \
    SHOW_ALL("vfmsub" order)       \
    SHOW_ALL("vfnmadd" order)      \
    SHOW_ALL("vfnmsub" order)      \
    SHOW_PACKED("vfmaddsub" order) \
    SHOW_PACKED("vfmsubadd" order)

/* The first round is in the block before the loop's own. */
#define SHOW_LOOP(code) SHOW(doubles, "mov $3, %%ecx; 1: " code "; dec %%ecx; jnz 1b")

/* In a loop, the tool keeps the two lanes of a register apart. */
static void show_scalar_loops(void)
{
    union vector result;

    SHOW_LOOP("addsd (%1), %%xmm1; mulsd %%xmm9, %%xmm1; subsd 8(%1), %%xmm1; divsd %%xmm2, %%xmm1")
    SHOW_LOOP("mulsd %%xmm1, %%xmm2; movsd 8(%1), %%xmm1; subsd %%xmm2, %%xmm1")
    SHOW_LOOP("addsd %%xmm1, %%xmm2; movapd %%xmm9, %%xmm1; movapd %%xmm2, %%xmm9")
    SHOW_LOOP("vdivsd %%xmm1, %%xmm9, %%xmm2; vsubsd (%1), %%xmm1, %%xmm9; vmovapd %%xmm2, %%xmm1")
    SHOW_LOOP("addsd %%xmm1, %%xmm2; movsd %%xmm2, %%xmm1")
    SHOW_LOOP("vmovsd %%xmm1, %%xmm9, %%xmm2; vaddsd %%xmm9, %%xmm2, %%xmm1")
    SHOW_LOOP("movsd (%1), %%xmm1; movhpd 8(%1), %%xmm1; addsd %%xmm1, %%xmm2; movsd 8(%1), %%xmm1")
    SHOW_LOOP("addsd %%xmm1, %%xmm2; pxor %%xmm1, %%xmm1; movapd %%xmm9, %%xmm1")
    SHOW_LOOP("addsd %%xmm2, %%xmm1; movsd %%xmm1, %0; movsd %0, %%xmm2")
    SHOW_LOOP("addsd %%xmm2, %%xmm1; movq %%xmm1, %%rax; inc %%rax; movq %%rax, %%xmm2")
    SHOW_LOOP("addsd %%xmm2, %%xmm1; mulpd %%xmm1, %%xmm2; unpckhpd %%xmm2, %%xmm1")
    SHOW_LOOP("addsd (%1), %%xmm1; vfmadd231sd %%xmm1, %%xmm9, %%xmm2; mulsd %%xmm2, %%xmm1")
}

static char *guarded_page;
static volatile sig_atomic_t faults;

static void open_the_page(int number, siginfo_t *info, void *context)
{
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;

    (void)number;
    if (info->si_addr != guarded_page || registers[REG_RCX] != 42)
        abort();
    faults++;
    mprotect(guarded_page, PAGE, PROT_READ);
}

/* The handler sees the registers of the moment, and the FMA then runs just once. */
static void show_fault_in_fma(void)
{
    union vector result;

    guarded_page = mmap(NULL, PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = open_the_page, .sa_flags = SA_SIGINFO},
              NULL);
    __asm__ volatile("vmovupd (%1), %%ymm1; vaddpd %%ymm1, %%ymm1, %%ymm1; mov $42, %%ecx;"
                     "vfmadd213pd (%2), %%ymm1, %%ymm1; mov $0, %%ecx; vmovupd %%ymm1, %0"
                     : "=m"(result)
                     : "r"(doubles), "r"(guarded_page)
                     : "rcx", "xmm1", "memory");
    print("fault", &result);
}

/* The flags are set again later in the block, but what follows the fault still needs them. */
static void show_flags_after_fault(void)
{
    long is_equal = 0;

    mprotect(guarded_page, PAGE, PROT_NONE);
    __asm__ volatile("mov $42, %%ecx; cmp $43, %%ecx; jmp 1f; 1: cmp $42, %%ecx; mov (%1), %%eax;"
                     "sete %b0; add %%eax, %%eax"
                     : "+&q"(is_equal)
                     : "r"(guarded_page)
                     : "rax", "rcx", "cc", "memory");
    printf("flags after a fault: %ld\n", is_equal);
}

/* The last round faults at its second load, and goes on with what it had computed before. */
static void show_fault_in_scalar_loop(void)
{
    const void *const operands[] = {guarded_page, doubles, doubles};
    union vector result;

    mprotect(guarded_page, PAGE, PROT_NONE);
    __asm__ volatile("vmovupd (%1), %%ymm1; mov $42, %%ecx; mov $3, %%edx;"
                     "1: mov -8(%2,%%rdx,8), %%rax; mulsd 8(%1), %%xmm1; addsd (%%rax), %%xmm1;"
                     "dec %%edx; jnz 1b; vmovupd %%ymm1, %0"
                     : "=m"(result)
                     : "r"(doubles), "r"(operands)
                     : "rax", "rcx", "rdx", "xmm1", "cc", "memory");
    print("fault in a loop", &result);
}

/* The code faults once, at (%1) or by dividing by rsi, and counts in rbx what it runs after that.
 */
#define SHOW_FAULT(code)                                                                    \
    mprotect(guarded_page, PAGE, PROT_NONE);                                                \
    faults = 0;                                                                             \
    __asm__ volatile("mov $42, %%ecx; xor %%ebx, %%ebx; xor %%esi, %%esi; jmp 1f; 1: " code \
                     : "=&b"(later)                                                         \
                     : "r"(guarded_page)                                                    \
                     : "rax", "rcx", "rdx", "rsi", "xmm1", "cc", "memory");                 \
    printf("%s: %d %ld\n", code, faults, later);

static void mend_the_divisor(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    faults++;
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_RSI] = 1;
}

/* The value that faults is needed only after other registers have changed, or never. */
static void show_faults_before_their_use(void)
{
    long later;

    sigaction(SIGFPE, &(struct sigaction){.sa_sigaction = mend_the_divisor, .sa_flags = SA_SIGINFO},
              NULL);
    SHOW_FAULT("mov (%1), %%rdx; lea 1(%0), %0; not %%rdx")
    SHOW_FAULT("movsd (%1), %%xmm1; lea 1(%0), %0; subsd %%xmm2, %%xmm1")
    SHOW_FAULT("mov (%1), %%rdx; xor %%edx, %%edx; inc %0")
    SHOW_FAULT("test %%eax, (%1); add $1, %0")
    SHOW_FAULT("inc %0; xor %%edx, %%edx; div %%rsi; inc %0; xor %%eax, %%eax; xor %%edx, %%edx")
    SHOW_FAULT(
        "mov (%1), %%rdx; addsd %%xmm1, %%xmm1; inc %0; mov $3, %%edx; cmp %0, %%rdx; jne 1b")
}

void print_rewritten_instructions(void)
{
    union vector result;

    SHOW_ORDER("132")
    SHOW_ORDER("213")
    SHOW_ORDER("231")
    SHOW(doubles, "vfmadd231pd %%ymm1, %%ymm1, %%ymm1; vfmadd231pd %%ymm1, %%ymm9, %%ymm2;"
                  "vaddpd %%ymm2, %%ymm1, %%ymm1")
    SHOW(doubles, "vfmadd231sd %%xmm2, %%xmm9, %%xmm1; vfmadd231sd %%xmm1, %%xmm9, %%xmm1;"
                  "vmulsd %%xmm1, %%xmm1, %%xmm1")
    SHOW(doubles, "vfmadd231sd %%xmm2, %%xmm9, %%xmm1; vfmadd231pd %%xmm2, %%xmm9, %%xmm1")
    SHOW(doubles, "vfmadd231sd %%xmm2, %%xmm9, %%xmm1; vunpckhpd %%xmm1, %%xmm1, %%xmm1")
    SHOW(floats, "vfmadd231ss %%xmm2, %%xmm9, %%xmm1; vshufps $0x1b, %%xmm1, %%xmm1, %%xmm1")
    SHOW(doubles, "vfmadd231sd %%xmm2, %%xmm9, %%xmm1; vmovhlps %%xmm1, %%xmm9, %%xmm1")
    SHOW(floats, "vfmadd231ss %%xmm2, %%xmm9, %%xmm1; vmovss %%xmm2, %%xmm1, %%xmm1")
    SHOW(doubles, "movsd (%1), %%xmm1")
    SHOW(floats, "movss (%1), %%xmm1")
    SHOW(doubles, "pxor %%xmm1, %%xmm1; movsd %%xmm2, %%xmm1")
    SHOW(doubles, "pxor %%xmm1, %%xmm1; movhpd (%1), %%xmm1; movlpd 8(%1), %%xmm1")
    show_scalar_loops();
    show_fault_in_fma();
    show_flags_after_fault();
    show_fault_in_scalar_loop();
    show_faults_before_their_use();
}
