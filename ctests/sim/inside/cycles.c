/* Each mechanism of the cycle model, against the costs that the manual gives. The caches are those
 * that CMakeLists.txt calls small. */
#include "loops.h"

enum { KIB = 1 << 10, MIB = 1 << 20, LINE = 64, ROUNDS = 20000 };
enum { MEMORY_BYTES = 8 * MIB, LINES = MEMORY_BYTES / LINE };

enum { MEMORY_LATENCY = 380, PAGE_WALK = 80, MEMORY_READ = 9, LONE_READ = 24, ALL_WRITE_BACKS = 4 };

static double cycles_per_round(loop *work, long rounds, void *memory)
{
    long long cycles;

    init_library();
    count_loop(SET_OF("PAPI_TOT_CYC"), work, rounds, memory, &cycles);
    return (double)cycles / (double)rounds;
}

/* So many that the misses of the first hardly show. */
enum { MANY_ROUNDS = 100000 };

#define BODY_TAKES(name, body, cycles)                                                         \
    LOOP(loop_##name, body);                                                                   \
    CASE(name)                                                                                 \
    {                                                                                          \
        if (!has_avx2_and_fma())                                                               \
            skip();                                                                            \
        assert_near(cycles_per_round(loop_##name, MANY_ROUNDS, fresh_memory(4 * KIB)), cycles, \
                    0.05);                                                                     \
    }

BODY_TAKES(six_instructions_enter_in_a_cycle, ".rept 46; nop; .endr", 8)
BODY_TAKES(four_are_integer_operations, ".rept 31; lea 1(%rdi), %rax; .endr", 8)
BODY_TAKES(three_are_loads, ".rept 24; mov (%rsi), %rax; .endr", 8)
BODY_TAKES(a_chain_of_additions_takes_their_latency, ".rept 4; addsd %xmm1, %xmm0; .endr", 12)
BODY_TAKES(independent_ones_overlap,
           "addsd %xmm4, %xmm0; addsd %xmm4, %xmm1; addsd %xmm4, %xmm2; addsd %xmm4, %xmm3", 3)
BODY_TAKES(a_chain_runs_through_several_blocks, "mulsd %xmm1, %xmm0; jmp 2f; 2: addsd %xmm1, %xmm0",
           6)
BODY_TAKES(clearing_a_register_ends_a_chain,
           "pxor %xmm0, %xmm0; .rept 4; addsd %xmm1, %xmm0; .endr", 2)
BODY_TAKES(an_fma_waits_for_its_own_registers,
           "vfmadd231pd (%rsi), %ymm2, %ymm0; vfmadd231pd %ymm3, %ymm2, %ymm1", 4)
BODY_TAKES(a_load_waits_for_the_store_of_its_word,
           "mov (%rsi), %rax; imul %rax, %rax; mov %rax, (%rsi)", 7)
BODY_TAKES(and_for_no_other, "mov (%rsi), %rax; imul %rax, %rax; mov %rax, 8(%rsi)", 1)
BODY_TAKES(a_chain_of_divisions_takes_their_latency, "divsd %xmm1, %xmm0", 13)
BODY_TAKES(independent_ones_share_the_divider, "vdivsd %xmm1, %xmm2, %xmm0", 4.5)
BODY_TAKES(so_do_integer_ones, "mov %edi, %eax; xor %edx, %edx; div %edi", 6)

/* The two differ only in whether the bit is random. */
#define BRANCH_ON(bit)                                                                    \
    "imul $1103515245, %r8d, %r8d; add $12345, %r8d; mov %r8d, %eax; and $" bit ", %eax;" \
    "jz 2f; nop; 2:"
LOOP(branch_by_chance, BRANCH_ON("0x40000000"));
LOOP(branch_by_turns, BRANCH_ON("1"));

CASE(a_wrong_prediction_costs_its_penalty_after_the_branch_is_resolved)
{
    assert_near(cycles_per_round(branch_by_turns, ROUNDS, NULL), 4, 0.03);
    assert_between(cycles_per_round(branch_by_chance, ROUNDS, NULL) - 4, 15 / 2.0, 20 / 2.0);
}

/* One list through all lines in a random order. Its start and that order lie before it. */
static void *shuffled_list(void)
{
    uintptr_t *order = fresh_memory(LINES * sizeof *order + MEMORY_BYTES);
    const uintptr_t lines = (uintptr_t)(order + LINES);
    uint64_t state = 1;

    for (size_t i = 0; i < LINES; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;

        const size_t other = (state >> 33) % (i + 1);

        order[i] = order[other];
        order[other] = lines + i * LINE;
    }
    for (size_t i = 0; i < LINES; i++)
        *(uintptr_t *)order[i] = order[(i + 1) % LINES];
    return order;
}

LOOP(chase, "mov (%rsi), %rsi");
LOOP(gather, "mov (%rsi), %rax; add (%rax), %rdx; add $8, %rsi");
LOOP(stream, "add (%rsi), %rdx; add $64, %rsi");
LOOP(stream_backwards, "mov %rdi, %rax; shl $6, %rax; add -64(%rsi,%rax), %rdx");
LOOP(strided, "add (%rsi), %rdx; add $1088, %rsi");
LOOP(stream_of_stores, "mov %rdx, (%rsi); add $64, %rsi");
LOOP(stream_of_non_temporal_stores, "movnti %rdx, (%rsi); add $64, %rsi");
#define LONG_WORK ".rept 200; nop; .endr;"
LOOP(gather_and_work, "mov (%rsi), %rax; add (%rax), %rdx; add $8, %rsi;" LONG_WORK);
LOOP(prefetch_gather_and_work, "mov 128(%rsi), %rax; prefetcht0 (%rax);"
                               "mov (%rsi), %rax; add (%rax), %rdx; add $8, %rsi;" LONG_WORK);

CASE(dependent_misses_add_up_and_independent_ones_overlap)
{
    void *list = shuffled_list();
    const double chased = cycles_per_round(chase, ROUNDS, list);

    assert_near(chased, MEMORY_LATENCY + PAGE_WALK, 0.05);
    assert_between(cycles_per_round(gather, ROUNDS, (uintptr_t *)list + ROUNDS), chased / 24,
                   chased / 8);
}

CASE(a_full_window_ends_the_overlap_and_a_prefetch_restores_it)
{
    uintptr_t *list = shuffled_list();

    assert_between(cycles_per_round(gather_and_work, ROUNDS, list), MEMORY_LATENCY / 2,
                   2 * MEMORY_LATENCY);
    assert_near(cycles_per_round(prefetch_gather_and_work, ROUNDS, list + ROUNDS), 207 / 6.0, 0.15);
}

CASE(streams_and_strides_are_bound_by_bandwidth)
{
    assert_near(cycles_per_round(stream, LINES, fresh_memory(MEMORY_BYTES)), MEMORY_READ, 0.05);
    assert_near(cycles_per_round(stream_backwards, LINES, fresh_memory(MEMORY_BYTES)), MEMORY_READ,
                0.05);
    assert_near(cycles_per_round(strided, ROUNDS, fresh_memory(ROUNDS * 1088)), LONE_READ, 0.05);
}

#define COLUMN(rows, stride) \
    "mov %rsi, %rax; .rept " rows "; add (%rax), %rdx; add $" stride ", %rax; .endr"
LOOP(column_in_one_set, COLUMN("24", "4096"));
LOOP(padded_column, COLUMN("24", "4160"));

CASE(lines_of_one_bank_move_one_at_a_time)
{
    void *memory = fresh_memory(MIB);

    assert_near(cycles_per_round(column_in_one_set, ROUNDS / 10, memory), 24 * 11, 0.05);
    assert_near(cycles_per_round(padded_column, ROUNDS / 10, memory), 24, 0.05);
}

enum traffic { L1_IN, L2_IN, L3_IN, L1_OUT, L2_OUT, L3_OUT, MISSES, CYCLES, TRAFFIC_COUNT };

/* The second pass through the same lines. */
static void expect_traffic(loop *work, long bytes, const int lines_moved[CYCLES], long long *values)
{
    void *memory = fresh_memory((size_t)bytes);
    const long lines = bytes / LINE;

    init_library();
    work(lines, memory);
    count_loop(SET_OF("sim:::L2_TO_L1_BYTES", "sim:::L3_TO_L2_BYTES", "sim:::MEMORY_READ_BYTES",
                      "sim:::L1_TO_L2_BYTES", "sim:::L2_TO_L3_BYTES", "sim:::MEMORY_WRITE_BYTES",
                      "PAPI_L3_DCM", "PAPI_TOT_CYC"),
               work, lines, memory, values);
    values[MISSES] *= LINE;
    for (int i = 0; i < CYCLES; i++)
        assert_between(values[i], lines_moved[i] * bytes - 4 * KIB,
                       lines_moved[i] * bytes + 4 * KIB);
}

CASE(written_lines_go_back_as_far_as_they_came_from)
{
    long long values[TRAFFIC_COUNT];

    expect_traffic(stream_of_stores, 128 * KIB, (int[CYCLES]){1, 0, 0, 1, 0, 0, 0}, values);
    expect_traffic(stream_of_stores, MIB, (int[CYCLES]){1, 1, 0, 1, 1, 0, 0}, values);
    expect_traffic(stream_of_stores, MEMORY_BYTES, (int[CYCLES]){1, 1, 1, 1, 1, 1, 1}, values);
    assert_near(values[CYCLES], (MEMORY_READ + ALL_WRITE_BACKS) * LINES, 0.02);
}

CASE(read_lines_do_not_and_prefetching_leaves_their_misses_counted)
{
    long long values[TRAFFIC_COUNT];

    expect_traffic(stream, MEMORY_BYTES, (int[CYCLES]){1, 1, 1, 0, 0, 0, 1}, values);
}

CASE(non_temporal_stores_read_nothing_from_memory)
{
    long long values[TRAFFIC_COUNT];

    expect_traffic(stream_of_non_temporal_stores, MEMORY_BYTES, (int[CYCLES]){1, 1, 0, 1, 1, 1, 1},
                   values);
}

LOOP(mixed_widths, "vmovupd (%rsi), %ymm0; vfmadd231pd 32(%rsi), %ymm0, %ymm0; addl $1, (%rsi);"
                   "movsd %xmm0, 8(%rsi)");

CASE(the_bytes_at_l1_are_those_of_the_operands)
{
    long long values[2];

    if (!has_avx2_and_fma())
        skip();
    init_library();
    count_loop(SET_OF("sim:::READ_BYTES", "sim:::WRITE_BYTES"), mixed_widths, ROUNDS,
               fresh_memory(4 * KIB), values);
    assert_equal(values[0], (32 + 32 + 4) * ROUNDS);
    assert_equal(values[1], (4 + 8) * ROUNDS);
}

CASE(stalls_say_what_the_core_waits_for)
{
    enum { TOTAL, INSTRUCTIONS_RUN, ANY, READS, WRITES, DIVIDER, STALL_COUNT };
    long long values[STALL_COUNT];

    init_library();

    const int set = SET_OF("PAPI_TOT_CYC", "PAPI_TOT_INS", "PAPI_RES_STL", "PAPI_MEM_RCY",
                           "PAPI_MEM_WCY", "PAPI_FP_STAL");

    count_loop(set, chase, ROUNDS, shuffled_list(), values);
    assert_between(values[TOTAL] - values[ANY] - values[INSTRUCTIONS_RUN] / 6, -3, 3);
    assert_between(values[READS], 0.9 * (double)values[TOTAL], values[TOTAL]);
    assert_between(values[WRITES] + values[DIVIDER], -1000, 1000);
    count_loop(set, stream_of_stores, LINES, fresh_memory(MEMORY_BYTES), values);
    assert_between(values[WRITES], 0.8 * (double)values[TOTAL], values[TOTAL]);
    assert_between(values[READS], -1000, 1000);
    count_loop(set, loop_so_do_integer_ones, ROUNDS, NULL, values);
    assert_between(values[READS] + values[WRITES] + values[DIVIDER], -1000, 1000);
    count_loop(set, loop_independent_ones_share_the_divider, ROUNDS, NULL, values);
    assert_between(values[DIVIDER], 0.8 * (double)values[TOTAL], values[TOTAL]);
}
