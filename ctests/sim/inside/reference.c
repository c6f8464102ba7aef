/* The tool's caches take short cuts. Plain LRU lists must miss as often, whatever the geometry. */
#include "loops.h"

enum { ROUNDS = 10000, ACCESSES_IN_A_ROUND = 5, WORD = 8, LEVELS = 3, TLB = LEVELS };

/* The caller's own stack and code. */
enum { STRAY = 12 };

struct lru {
    uintptr_t *blocks; /* In each set, the latest first. */
    size_t sets, ways, block_bytes;
};

static struct lru lru_create(int entries, int ways, int block_bytes)
{
    return (struct lru){fresh_memory((size_t)entries * sizeof(uintptr_t)), (size_t)(entries / ways),
                        (size_t)ways, (size_t)block_bytes};
}

static bool misses(const struct lru *lru, uintptr_t address)
{
    const uintptr_t block = address / lru->block_bytes;
    uintptr_t *set = lru->blocks + block % lru->sets * lru->ways;
    size_t way = 0;

    while (way < lru->ways - 1 && set[way] != block)
        way++;

    const bool is_missing = set[way] != block;

    memmove(set + 1, set, way * sizeof *set);
    set[0] = block;
    return is_missing;
}

static void access_word(const struct lru *caches, uintptr_t address, long long *counts)
{
    bool has_missed[TLB + 1] = {false};

    for (uintptr_t byte = address; byte < address + WORD; byte += WORD - 1) {
        has_missed[TLB] |= misses(&caches[TLB], byte);
        for (int level = 0; level < LEVELS && misses(&caches[level], byte); level++)
            has_missed[level] = true;
    }
    for (int i = 0; i <= TLB; i++)
        counts[i] += has_missed[i];
}

enum { MOST_BITS = 23 };

/* Unaligned, and within 256 bytes to 8 MiB of the start, so that each level has hits. */
static inline __attribute__((always_inline)) uint64_t next_offset(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> (64 - MOST_BITS) >> (*state >> 32 & 15);
}

static void scatter(long rounds, void *memory)
{
    for (uint64_t state = 1; rounds > 0; rounds--) {
        const uint64_t a = next_offset(&state);
        const uint64_t b = next_offset(&state);
        const uint64_t c = next_offset(&state);

        __asm__ volatile("mov (%0,%1), %%rax; mov %%rax, (%0,%2); add %%rax, (%0,%3);"
                         "mov (%0,%1), %%rax; mov 60(%0,%2), %%rax"
                         :
                         : "r"(memory), "r"(a), "r"(b), "r"(c)
                         : "rax", "cc", "memory");
    }
}

CASE(scattered_accesses_miss_as_in_plain_lru_caches)
{
    char *memory = fresh_memory(2 << MOST_BITS);
    struct lru caches[TLB + 1];
    long long expected[TLB + 1] = {0};
    long long values[TLB + 1];
    uint64_t random_state = 1;

    init_library();
    count_loop(SET_OF("PAPI_L1_DCM", "PAPI_L2_DCM", "PAPI_L3_DCM", "PAPI_TLB_DM"), scatter, ROUNDS,
               memory, values);
    for (int level = 0; level < LEVELS; level++) {
        const PAPI_mh_cache_info_t cache = data_cache(level + 1);

        caches[level] = lru_create(cache.num_lines, cache.associativity, cache.line_size);
    }
    caches[TLB] =
        lru_create(data_tlb().num_entries, data_tlb().associativity, data_tlb().page_size);
    for (int round = 0; round < ROUNDS; round++) {
        const uint64_t a = next_offset(&random_state);
        const uint64_t b = next_offset(&random_state);
        const uint64_t offsets[ACCESSES_IN_A_ROUND] = {a, b, next_offset(&random_state), a, b + 60};

        for (int i = 0; i < ACCESSES_IN_A_ROUND; i++)
            access_word(caches, (uintptr_t)memory + offsets[i], expected);
    }
    for (int i = 0; i <= TLB; i++) {
        assert_between(expected[i], ROUNDS / 2, ROUNDS * (ACCESSES_IN_A_ROUND - 1));
        assert_between(values[i], expected[i] - STRAY, expected[i] + STRAY);
    }
}
