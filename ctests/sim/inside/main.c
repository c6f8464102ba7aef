/* Runs under papi_sim. `PROGRAM multiply ROUNDS` is for the cases that call exec. */
#include "loops.h"

#include <stdio.h>
#include <sys/mman.h>

static void nothing(long rounds, void *memory)
{
    (void)rounds;
    (void)memory;
}

__attribute__((noinline)) static void count_call(int set, loop *volatile work, long rounds,
                                                 void *memory, long long *values)
{
    assert_ok(PAPI_start(set));
    work(rounds, memory);
    assert_ok(PAPI_stop(set, values));
}

void count_loop(int set, loop *work, long rounds, void *memory, long long *values)
{
    long long of_the_call[MOST_EVENTS];

    count_call(set, nothing, rounds, memory, of_the_call); /* Warms the caches for the next. */
    count_call(set, nothing, rounds, memory, of_the_call);
    count_call(set, work, rounds, memory, values);
    for (int i = PAPI_num_events(set) - 1; i >= 0; i--)
        values[i] -= of_the_call[i];
}

void expect_of_each_round(loop *work, const long long expected[EXACT_COUNTS])
{
    enum { ROUNDS = 1000 };
    static const char *const names[EXACT_COUNTS + 1] = {
        [INSTRUCTIONS] = "PAPI_TOT_INS",
        [LOADS] = "PAPI_LD_INS",
        [STORES] = "PAPI_SR_INS",
        [CONDITIONALS] = "PAPI_BR_CN",
        [TAKEN] = "PAPI_BR_TKN",
        [JUMPS] = "sim:::JUMPS",
        [CALLS] = "sim:::CALLS",
        [RETURNS] = "sim:::RETURNS",
        [INDIRECTS] = "sim:::INDIRECT_BRANCHES",
        [SYNCHRONISATIONS] = "PAPI_SYC_INS",
        [PREFETCHES] = "sim:::PREFETCHES",
        [FP_INSTRUCTIONS] = "PAPI_FP_INS",
        [FP_OPERATIONS] = "PAPI_FP_OPS",
        [SP_OPERATIONS] = "PAPI_SP_OPS",
        [DP_OPERATIONS] = "PAPI_DP_OPS",
        [SP_VECTORS] = "PAPI_VEC_SP",
        [DP_VECTORS] = "PAPI_VEC_DP",
        [ADDS] = "PAPI_FAD_INS",
        [MULTIPLIES] = "PAPI_FML_INS",
        [FMAS] = "PAPI_FMA_INS",
        [DIVIDES] = "PAPI_FDV_INS",
        [ROOTS] = "PAPI_FSQ_INS",
        [RECIPROCALS] = "PAPI_FNV_INS",
    };
    static const long long of_the_loop[EXACT_COUNTS] = {
        [INSTRUCTIONS] = 2LL * ROUNDS, [CONDITIONALS] = ROUNDS, [TAKEN] = ROUNDS - 1};
    long long values[EXACT_COUNTS];

    if (!has_avx2_and_fma())
        skip();
    init_library();
    count_loop(add_all(empty_set(), names), work, ROUNDS, fresh_memory(4096), values);
    for (size_t i = 0; i < EXACT_COUNTS; i++)
        if (values[i] != expected[i] * ROUNDS + of_the_loop[i])
            fail_test("%s is %lld, not %lld", names[i], values[i],
                      expected[i] * ROUNDS + of_the_loop[i]);
}

void *fresh_memory(size_t bytes)
{
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    assert_true(memory != MAP_FAILED);
    return memory;
}

PAPI_mh_cache_info_t data_cache(int level)
{
    const PAPI_mh_cache_info_t *cache =
        PAPI_get_hardware_info()->mem_hierarchy.level[level - 1].cache;

    return cache[!(PAPI_MH_CACHE_TYPE(cache->type) & PAPI_MH_TYPE_DATA)];
}

PAPI_mh_tlb_info_t data_tlb(void)
{
    const PAPI_mh_tlb_info_t *tlb = PAPI_get_hardware_info()->mem_hierarchy.level[0].tlb;

    return tlb[!(PAPI_MH_CACHE_TYPE(tlb->type) & PAPI_MH_TYPE_DATA)];
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], "multiply") == 0) {
        multiply(atol(argv[2]));
        return EXIT_SUCCESS;
    }
    return cases_run(argc, argv);
}
