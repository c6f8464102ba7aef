/* Kernels whose working set fits one level of the memory hierarchy and none before it. */
#include "utils/validate/loops.h"
#include "utils/validate/walk.h"

#include <unistd.h>

enum { LEVELS = 3, MEMORY = LEVELS };

/* A working set counts as too large for a cache from this many times its size. */
enum { OVERFLOW_FACTOR = 3 };

/* Beyond the L2 of every CPU, for when the kernel gives no sizes. */
enum { FALLBACK_MEMORY_BYTES = 64 << 20, FALLBACK_LINE_BYTES = 64 };

/* Twice what the largest TLBs hold, with gaps so that none can merge neighbouring pages. */
enum { LOG2_PAGES = 13, MIN_PAGE_STRIDE = 16 << 10 };

_Static_assert(1 << LOG2_PAGES <= KERNEL_ROUND_STEP, "a run of jumps is whole laps");

struct geometry {
    size_t data_bytes[LEVELS]; /* 0 if absent or unknown. */
    size_t code_bytes;         /* Of L1. */
    size_t line_bytes;
};

#define BY_LEVEL(kind)                                                   \
    (const int[LEVELS])                                                  \
    {                                                                    \
        PAPI_L1_##kind##_idx, PAPI_L2_##kind##_idx, PAPI_L3_##kind##_idx \
    }
#define level_answer(kernel, level, kind, accuracy, per_round) \
    ((kernel)->answers[BY_LEVEL(kind)[level]] = (struct answer){(accuracy), (per_round)})

static struct geometry find_geometry(const PAPI_mh_info_t *caches)
{
    struct geometry geometry = {.line_bytes = FALLBACK_LINE_BYTES};

    for (int level = 0; level < LEVELS && level < caches->levels; level++) {
        for (size_t i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
            const PAPI_mh_cache_info_t *cache = &caches->level[level].cache[i];

            if (cache->type & PAPI_MH_TYPE_DATA)
                geometry.data_bytes[level] = (size_t)cache->size;
            if (cache->type & PAPI_MH_TYPE_INST && level == 0)
                geometry.code_bytes = (size_t)cache->size;
            if ((size_t)cache->line_size > geometry.line_bytes)
                geometry.line_bytes = (size_t)cache->line_size;
        }
    }
    return geometry;
}

/* The most lines, as a power of two, that `bytes` hold. */
static struct walk walk_within(size_t bytes, size_t line_bytes)
{
    struct walk walk = {.stride = line_bytes, .wants_huge_pages = true};

    while (line_bytes << (walk.log2_places + 1) <= bytes)
        walk.log2_places++;
    return walk;
}

/* False if no working set is clearly too large for the one cache and small enough for the other. */
static bool walk_between(size_t inner_bytes, size_t outer_bytes, size_t line_bytes,
                         struct walk *walk)
{
    const size_t roomy = 8 * inner_bytes;

    *walk = walk_within(roomy < outer_bytes / 2 ? roomy : outer_bytes / 2, line_bytes);
    return inner_bytes > 0 && line_bytes << walk->log2_places >= OVERFLOW_FACTOR * inner_bytes;
}

static bool walk_in_level(const struct geometry *geometry, int level, struct walk *walk)
{
    const size_t *bytes = geometry->data_bytes;
    const size_t all_caches = bytes[0] + bytes[1] + bytes[2];

    if (level > 0 && level < MEMORY)
        return walk_between(bytes[level - 1], bytes[level], geometry->line_bytes, walk);
    *walk = walk_within(level == 0      ? 4096
                        : bytes[1] != 0 ? 2 * OVERFLOW_FACTOR * all_caches
                                        : FALLBACK_MEMORY_BYTES,
                        geometry->line_bytes);
    return true;
}

static void answer_loads(struct kernel *kernel, int level, int home, enum accuracy accuracy)
{
    const double misses = level < home;
    const double hits = level == home;

    level_answer(kernel, level, LDM, accuracy, misses);
    level_answer(kernel, level, DCM, accuracy, misses);
    level_answer(kernel, level, TCM, accuracy, misses);
    level_answer(kernel, level, STM, accuracy, 0);
    /* L1 also sees whatever else the compiler put in the loop. */
    if (level == 0)
        return;
    level_answer(kernel, level, DCR, accuracy, hits + misses);
    level_answer(kernel, level, DCA, accuracy, hits + misses);
    level_answer(kernel, level, TCR, accuracy, hits + misses);
    level_answer(kernel, level, TCA, accuracy, hits + misses);
    /* Around a miss, table walks and prefetches may hit. */
    if (misses == 0) {
        level_answer(kernel, level, DCH, accuracy, hits);
        level_answer(kernel, level, TCH, accuracy, hits);
    }
}

static void answer_stores(struct kernel *kernel, int level, int home, enum accuracy accuracy)
{
    level_answer(kernel, level, STM, accuracy, level < home);
    if (level > 0 && level <= home) {
        level_answer(kernel, level, DCW, accuracy, 1);
        level_answer(kernel, level, TCW, accuracy, 1);
    }
}

static void visit_data_kernels(const struct geometry *geometry, int home, kernel_visitor *visit,
                               void *context)
{
    static const char *const names[][2] = {{"loads-in-l1", "stores-in-l1"},
                                           {"loads-in-l2", "stores-in-l2"},
                                           {"loads-in-l3", "stores-in-l3"},
                                           {"loads-in-memory", "stores-in-memory"}};
    struct kernel loads = {.name = names[home][0], walk_prepare_loads, walk_load};
    struct kernel stores = {.name = names[home][1], walk_prepare_stores, walk_store};

    if (!walk_in_level(geometry, home, &loads.walk))
        return;
    stores.walk = loads.walk;
    for (int level = 0; level < LEVELS; level++) {
        const enum accuracy accuracy = level == 0 ? APPROXIMATE : PREFETCHED;

        answer_loads(&loads, level, home, accuracy);
        answer_stores(&stores, level, home, accuracy);
    }
    if (home == 0) {
        kernel_answer(&loads, TLB_DM, APPROXIMATE, 0);
        kernel_answer(&loads, TLB_TL, APPROXIMATE, 0);
    }
    if (home == MEMORY) {
        kernel_answer(&loads, MEM_RCY, LOWER_BOUND, 1);
        kernel_answer(&loads, MEM_SCY, LOWER_BOUND, 1);
        kernel_answer(&loads, RES_STL, LOWER_BOUND, 1);
        kernel_answer(&loads, STL_ICY, LOWER_BOUND, 1);
        kernel_answer(&loads, STL_CCY, LOWER_BOUND, 1);
        kernel_answer(&stores, MEM_WCY, LOWER_BOUND, 0.1);
    }
    /* An L3 of unknown size may hold much of the working set. */
    if (home == MEMORY && geometry->data_bytes[2] == 0) {
        kernel_answer(&loads, L3_LDM, LOWER_BOUND, 0.01);
        kernel_answer(&loads, L3_DCM, LOWER_BOUND, 0.01);
        kernel_answer(&loads, L3_TCM, LOWER_BOUND, 0.01);
        kernel_answer(&stores, L3_STM, LOWER_BOUND, 0.01);
    }
    visit(context, &loads);
    visit(context, &stores);
}

static void visit_code_in_l2(const struct geometry *geometry, kernel_visitor *visit, void *context)
{
    struct kernel kernel = {.name = "code-in-l2", walk_prepare_jumps, walk_jump};

    if (!walk_between(geometry->code_bytes, geometry->data_bytes[1], geometry->line_bytes,
                      &kernel.walk) ||
        kernel.walk.log2_places > LOG2_PAGES)
        return;
    kernel_answer(&kernel, L1_ICM, FETCHED, 1);
    kernel_answer(&kernel, L2_ICA, FETCHED, 1);
    kernel_answer(&kernel, L2_ICR, FETCHED, 1);
    kernel_answer(&kernel, L2_ICH, FETCHED, 1);
    kernel_answer(&kernel, L2_ICM, FETCHED, 0);
    visit(context, &kernel);
}

/* One line in each page. All have the same offset, so they also crowd each other out of L2. */
static void visit_page_kernels(kernel_visitor *visit, void *context)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const struct walk walk = {.stride = page > MIN_PAGE_STRIDE ? page : MIN_PAGE_STRIDE,
                              .log2_places = LOG2_PAGES};
    struct kernel data = {.name = "data-pages", walk_prepare_loads, walk_load, walk};
    struct kernel code = {.name = "code-pages", walk_prepare_jumps, walk_jump, walk};

    kernel_answer(&data, TLB_DM, PREFETCHED, 1);
    kernel_answer(&data, TLB_TL, PREFETCHED, 1);
    visit(context, &data);
    kernel_answer(&code, TLB_IM, FETCHED, 1);
    kernel_answer(&code, L1_ICM, LOWER_BOUND, 1);
    kernel_answer(&code, L1_ICA, LOWER_BOUND, 1);
    kernel_answer(&code, L1_ICR, LOWER_BOUND, 1);
    kernel_answer(&code, L1_ICH, LOWER_BOUND, 0.1);
    kernel_answer(&code, L2_ICA, LOWER_BOUND, 1);
    kernel_answer(&code, L2_ICR, LOWER_BOUND, 1);
    kernel_answer(&code, L2_ICM, LOWER_BOUND, 1);
    kernel_answer(&code, L3_ICA, LOWER_BOUND, 1);
    kernel_answer(&code, L3_ICR, LOWER_BOUND, 1);
    visit(context, &code);
}

void visit_cache_kernels(const PAPI_mh_info_t *caches, kernel_visitor *visit, void *context)
{
    const struct geometry geometry = find_geometry(caches);

    for (int home = 0; home <= MEMORY; home++)
        visit_data_kernels(&geometry, home, visit, context);
    visit_code_in_l2(&geometry, visit, context);
    visit_page_kernels(visit, context);
}
