/* Instructions, accesses and branches, where Valgrind's optimised IR would mislead. */
#include "loops.h"

#include <signal.h>

BODY_COUNTS(a_short_loop_is_not_unrolled, "", 0)

/* Valgrind would merge the two tests of `a && b`, and run both. */
BODY_COUNTS(a_skipped_second_condition_is_not_counted,
            "cmp $0, %rdi; jg 2f; cmp $5, %rsi; jne 2f; nop; 2:", [INSTRUCTIONS] = 2,
            [CONDITIONALS] = 1, [TAKEN] = 1)

BODY_COUNTS(both_senses_of_a_condition_have_their_outcome,
            "test %rdi, %rdi; jz 2f; jnz 2f; nop; 2: test %rdi, %rdi; js 3f; jns 3f; nop; 3:",
            [INSTRUCTIONS] = 6, [CONDITIONALS] = 4, [TAKEN] = 2)

BODY_COUNTS(a_branch_with_a_known_outcome_is_a_branch,
            "xor %eax, %eax; jz 2f; nop; 2: xor %eax, %eax; jnz 3f; nop; 3: xor %eax, %eax;"
            "inc %eax; jnz 4f; nop; 4: xor %eax, %eax; inc %eax; jz 5f; nop; 5:",
            [INSTRUCTIONS] = 12, [CONDITIONALS] = 4, [TAKEN] = 2)

BODY_COUNTS(a_branch_to_the_next_instruction_has_its_outcome,
            "test %rdi, %rdi; jnz 2f; 2: jz 3f; 3: jg 4f; 4:", [INSTRUCTIONS] = 4,
            [CONDITIONALS] = 3, [TAKEN] = 2)

BODY_COUNTS(loop_and_jrcxz_are_conditional, "mov $3, %ecx; 2: loop 2b; jrcxz 3f; nop; 3:",
            [INSTRUCTIONS] = 5, [CONDITIONALS] = 4, [TAKEN] = 3)

BODY_COUNTS(jumps_calls_and_returns,
            "jmp 3f; 2: ret; 3: call 2b; lea 2b(%rip), %rax; call *%rax; lea 4f(%rip), %rax;"
            "jmp *%rax; nop; 4:",
            [INSTRUCTIONS] = 8, [JUMPS] = 2, [CALLS] = 2, [RETURNS] = 2, [INDIRECTS] = 2,
            [LOADS] = 2, [STORES] = 2)

BODY_COUNTS(a_load_whose_result_is_unused,
            "mov (%rsi), %rax; mov 8(%rsi), %rax; cmp (%rsi), %rax; xor %eax, %eax",
            [INSTRUCTIONS] = 4, [LOADS] = 3)

BODY_COUNTS(a_load_that_cannot_change_the_result,
            "andq $0, (%rsi); orq $-1, (%rsi); xor %eax, %eax; cmovnz (%rsi), %rax",
            [INSTRUCTIONS] = 4, [LOADS] = 3, [STORES] = 2)

BODY_COUNTS(
    the_stack_is_memory,
    "push %rax; pop %rax; pushq (%rsi); popq (%rsi)", [INSTRUCTIONS] = 4, [LOADS] = 3, [STORES] = 3)

BODY_COUNTS(a_locked_instruction_is_one_load_one_store_and_no_branch,
            "lock addq $1, (%rsi); xchg %rax, (%rsi); lock cmpxchg %rcx, (%rsi); mfence",
            [INSTRUCTIONS] = 4, [LOADS] = 3, [STORES] = 3, [SYNCHRONISATIONS] = 4)

BODY_COUNTS(a_repeated_string_instruction_is_one,
            "mov %rdi, %r8; mov %rsi, %r9; lea 512(%rsi), %rdi; mov $100, %ecx; rep movsb;"
            "mov $100, %ecx; rep stosb; mov $50, %ecx; repe cmpsb; mov %r8, %rdi; mov %r9, %rsi",
            [INSTRUCTIONS] = 11, [LOADS] = 2, [STORES] = 2)

BODY_COUNTS(bit_tests_on_registers_touch_no_memory,
            "bt %rdi, %rax; bts %rdi, %rax; btr %rdi, %rax; btc %rdi, %rax", [INSTRUCTIONS] = 4)

BODY_COUNTS(
    a_prefetch_is_no_load,
    "prefetcht0 (%rsi); prefetchnta 64(%rsi); nopl (%rsi)", [INSTRUCTIONS] = 3, [PREFETCHES] = 2)

BODY_COUNTS(a_vector_access_is_one,
            "vmovapd (%rsi), %ymm0; vmovupd %ymm0, 40(%rsi); vpcmpeqd %ymm1, %ymm1, %ymm1;"
            "vmaskmovpd (%rsi), %ymm1, %ymm0; vpxor %ymm2, %ymm2, %ymm2;"
            "vgatherqpd %ymm1, (%rsi,%ymm2,8), %ymm0",
            [INSTRUCTIONS] = 6, [LOADS] = 3, [STORES] = 1)

BODY_COUNTS(a_system_call_and_a_pause_are_one_each,
            "mov $39, %eax; syscall; pause", [INSTRUCTIONS] = 3)

enum { COPIED_BYTES = 1 << 16 };

static void copy(long bytes, void *memory)
{
    memcpy(memory, (char *)memory + bytes, (size_t)bytes);
}

CASE(memcpy_moves_vectors_and_not_bytes)
{
    long long values[2];

    init_library();
    count_loop(SET_OF("PAPI_LD_INS", "PAPI_SR_INS"), copy, COPIED_BYTES,
               fresh_memory(2 * COPIED_BYTES), values);
    assert_between(values[0], COPIED_BYTES / 32, COPIED_BYTES / 15);
    assert_between(values[1], COPIED_BYTES / 32, COPIED_BYTES / 15);
}

static void multiply_in_handler(int number)
{
    (void)number;
    multiply(10);
}

/* The return from a handler restores the thread's registers, but must not restore its counts. */
CASE(a_signal_handler_counts)
{
    init_library();

    const int set = SET_OF("PAPI_FML_INS");

    signal(SIGUSR1, multiply_in_handler);
    assert_ok(PAPI_start(set));
    for (int i = 0; i < 100; i++)
        raise(SIGUSR1);
    assert_equal(stop_first(set), 1000);
}

static unsigned long raise_a_signal(void)
{
    raise(SIGUSR1);
    multiply(1); /* Back in what the library has called. */
    return 1;
}

CASE(so_does_one_that_interrupts_the_library)
{
    init_library();
    signal(SIGUSR1, multiply_in_handler);
    assert_ok(PAPI_thread_init(raise_a_signal));

    const int set = SET_OF("PAPI_FML_INS");

    assert_ok(PAPI_start(set));
    PAPI_thread_id();
    assert_equal(stop_first(set), 10);
}

CASE(the_library_is_left_out_of_a_running_set)
{
    enum { ROUNDS = 100, CALLER_INSTRUCTIONS = 16 };
    long long value;

    init_library();

    const int set = SET_OF("PAPI_TOT_INS");

    assert_ok(PAPI_start(set));
    for (int i = 0; i < ROUNDS; i++) {
        PAPI_read(set, &value);
        PAPI_query_named_event("PAPI_L2_DCM"); /* Which calls libc. */
    }
    assert_between(stop_first(set), 4 * ROUNDS, CALLER_INSTRUCTIONS * ROUNDS);
}
