/* A loop of known length, for the CPUs that these tests run on. */
#ifndef PAPILLON_COUNTING_PMU_LOOP_H
#define PAPILLON_COUNTING_PMU_LOOP_H

/* In the guest a count is exact. Hardware adds a little for each interrupt. */
#ifdef PAPILLON_GUEST
#define ALLOWED_EXCESS(instructions) 0
#else
#define ALLOWED_EXCESS(instructions) (100 + (instructions) / 1000)
#endif

/* Retires an even number of instructions, at least 2, and a constant few more. */
__attribute__((noinline)) static void run_instructions(long long count)
{
    long long turns = count / 2;

#ifdef __aarch64__
    __asm__ volatile("1: subs %0, %0, #1\n b.ne 1b" : "+r"(turns) : : "cc");
#else
    __asm__ volatile("1: dec %0\n jnz 1b" : "+r"(turns) : : "cc");
#endif
}

#endif
