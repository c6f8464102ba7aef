/* The model against theory. The caches are those that CMakeLists.txt calls small. */
#include "loops.h"

enum { KIB = 1 << 10, LINE = 64, PAGE = 4096, PASSES = 2 };

/* The caller's stack and code are pushed out by the loop, and miss once. */
enum { STRAY = 6 };

static long walked_bytes, stride;

static void read_lines(long passes, void *memory)
{
    const long end = walked_bytes;
    const long step = stride;

    for (; passes > 0; passes--)
        for (long at = 0; at < end; at += step)
            (void)((volatile char *)memory)[at];
}

static void write_lines(long passes, void *memory)
{
    const long end = walked_bytes;
    const long step = stride;

    for (; passes > 0; passes--)
        for (long at = 0; at < end; at += step)
            ((volatile char *)memory)[at] = 0;
}

/* Returns the number of accesses. */
static long long count_warm_walk(int set, loop *walk, long bytes, long step, long long *values)
{
    void *memory = fresh_memory((size_t)bytes);

    walked_bytes = bytes;
    stride = step;
    walk(1, memory);
    count_loop(set, walk, PASSES, memory, values);
    return PASSES * bytes / step;
}

/* With LRU, a walk in a circle always hits a cache that holds it, and else always misses. */
static void check_levels(loop *walk, int set)
{
    for (int level = 1; level <= 3; level++) {
        for (int overflows = 0; overflows <= 1; overflows++) {
            const long bytes = data_cache(level).size / 4 * (overflows ? 5 : 3);
            long long values[4];
            const long long accesses = count_warm_walk(set, walk, bytes, LINE, values);

            for (int seen = 1; seen <= 3; seen++) {
                const long long misses = seen < level + overflows ? accesses : 0;

                assert_between(values[seen - 1], misses - STRAY, misses + STRAY);
            }
            assert_between(values[3], -STRAY, STRAY);
        }
    }
}

CASE(reads_miss_each_level_that_the_working_set_exceeds)
{
    init_library();
    check_levels(read_lines, SET_OF("PAPI_L1_LDM", "PAPI_L2_LDM", "PAPI_L3_LDM", "PAPI_L1_STM"));
}

CASE(so_do_writes)
{
    init_library();
    check_levels(write_lines, SET_OF("PAPI_L1_STM", "PAPI_L2_STM", "PAPI_L3_STM", "PAPI_L1_LDM"));
}

CASE(lines_of_one_set_conflict)
{
    enum { WAYS = 8, MANY_PASSES = 100 };
    long long misses;

    init_library();

    const int set = SET_OF("PAPI_L1_DCM");

    stride = data_cache(1).size / WAYS;
    walked_bytes = WAYS * stride;
    count_loop(set, read_lines, MANY_PASSES, fresh_memory((size_t)walked_bytes), &misses);
    assert_between(misses, WAYS, WAYS + STRAY);
    walked_bytes += stride;
    count_loop(set, read_lines, MANY_PASSES, fresh_memory((size_t)walked_bytes), &misses);
    assert_between(misses, MANY_PASSES * (WAYS + 1), MANY_PASSES * (WAYS + 1) + STRAY);
}

CASE(pages_miss_the_tlb_once_they_exceed_it)
{
    long long misses;

    init_library();

    const int set = SET_OF("PAPI_TLB_DM");
    const long reach = (long)data_tlb().num_entries * PAGE;

    count_warm_walk(set, read_lines, reach / 2, PAGE, &misses);
    assert_between(misses, 0, STRAY);

    const long long pages = count_warm_walk(set, read_lines, 2 * reach, PAGE, &misses);

    assert_between(misses, pages, pages + STRAY);
}

LOOP(code_of_16_kib, ".rept 256; jmp 2f; .skip 62; 2: ; .endr");
LOOP(code_of_128_kib, ".rept 2048; jmp 2f; .skip 62; 2: ; .endr");

CASE(code_misses_the_instruction_cache_and_tlb_once_it_exceeds_them)
{
    enum { ROUNDS = 10, LINES = 128 * KIB / LINE, PAGES = 128 * KIB / PAGE };
    long long values[3];

    init_library();

    const int set = SET_OF("PAPI_L1_ICM", "PAPI_L2_ICM", "PAPI_TLB_IM");

    code_of_16_kib(1, NULL);
    count_loop(set, code_of_16_kib, ROUNDS, NULL, values);
    for (int i = 0; i < 3; i++)
        assert_between(values[i], 0, STRAY);
    count_loop(set, code_of_128_kib, ROUNDS, NULL, values);
    assert_between(values[0], ROUNDS * LINES - STRAY, ROUNDS * (LINES + 1) + STRAY);
    assert_between(values[1], LINES - STRAY, LINES + STRAY);
    assert_between(values[2], ROUNDS * PAGES - STRAY, ROUNDS * (PAGES + 1) + STRAY);
}

LOOP(alternating_branch, "test $1, %dil; jz 2f; nop; 2:");
LOOP(random_branch, "movabs $6364136223846793005, %rax; imul (%rsi), %rax; inc %rax;"
                    "mov %rax, (%rsi); test %rax, %rax; js 2f; nop; 2:");
LOOP(steady_target, "lea 2f(%rip), %rax; jmp *%rax; 2:");
LOOP(alternating_target, "mov %edi, %ecx; and $1, %ecx; lea 2f(%rip), %rax; add %rcx, %rax;"
                         "jmp *%rax; 2: nop");
LOOP(random_target, "movabs $6364136223846793005, %rcx; imul (%rsi), %rcx; inc %rcx;"
                    "mov %rcx, (%rsi); shr $63, %rcx; lea 2f(%rip), %rax; add %rcx, %rax;"
                    "jmp *%rax; 2: nop");
LOOP(loop_of_40, "mov $40, %ecx; 2: dec %ecx; jnz 2b");

CASE(patterns_are_predicted_and_chance_is_not)
{
    enum { ROUNDS = 20000, LEARNING = 40 };
    uint64_t random_state = 1;
    long long values[2];

    init_library();

    const int set = SET_OF("PAPI_BR_MSP", "PAPI_BTAC_M");

    count_loop(set, alternating_branch, ROUNDS, NULL, values);
    assert_between(values[0], 0, LEARNING);
    count_loop(set, random_branch, ROUNDS, &random_state, values);
    assert_near(values[0], ROUNDS / 2.0, 0.05);
    count_loop(set, steady_target, ROUNDS, NULL, values);
    assert_between(values[1], 0, STRAY);
    count_loop(set, alternating_target, ROUNDS, NULL, values);
    assert_between(values[1], 0, LEARNING);
    count_loop(set, random_target, ROUNDS, &random_state, values);
    assert_near(values[1], ROUNDS / 2.0, 0.05);
    count_loop(set, loop_of_40, ROUNDS / 10, NULL, values);
    assert_between(values[0], 0, LEARNING);
}

static void everything(long rounds, void *memory)
{
    uint64_t random_state = 1;

    walked_bytes = 512 * KIB;
    stride = LINE;
    write_lines(1, memory);
    read_lines(1, memory);
    code_of_128_kib(1, NULL);
    random_branch(rounds, &random_state);
    alternating_target(rounds, NULL);
}

CASE(what_misses_one_level_hits_or_misses_the_next)
{
    enum { ACCESSES, HITS, MISSES, EACH_LEVEL };
    long long values[3][EACH_LEVEL];

    init_library();
    count_loop(SET_OF("PAPI_L1_TCA", "PAPI_L1_TCH", "PAPI_L1_TCM", "PAPI_L2_TCA", "PAPI_L2_TCH",
                      "PAPI_L2_TCM", "PAPI_L3_TCA", "PAPI_L3_TCH", "PAPI_L3_TCM"),
               everything, 100, fresh_memory(512 * KIB), (long long *)values);
    for (int level = 0; level < 3; level++) {
        assert_equal(values[level][HITS] + values[level][MISSES], values[level][ACCESSES]);
        if (level > 0)
            assert_equal(values[level][ACCESSES], values[level - 1][MISSES]);
    }
}

static long long overflows;

static void note_overflow(int set, void *address, long long members, void *context)
{
    (void)set;
    (void)address;
    (void)members;
    (void)context;
    overflows++;
}

CASE(mispredictions_overflow_while_the_loop_runs)
{
    enum { ROUNDS = 20000, THRESHOLD = 100 };
    uint64_t random_state = 1;

    init_library();

    const int set = SET_OF("PAPI_BR_MSP");

    assert_ok(PAPI_overflow(set, PAPI_BR_MSP, THRESHOLD, 0, note_overflow));
    assert_ok(PAPI_start(set));
    random_branch(ROUNDS, &random_state);

    const long long before_the_stop = overflows;
    const long long mispredictions = stop_first(set);

    assert_near(mispredictions, ROUNDS / 2.0, 0.05);
    assert_between(before_the_stop, mispredictions / THRESHOLD - 1, mispredictions / THRESHOLD);
}
