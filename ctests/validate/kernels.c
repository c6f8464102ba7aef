/* papi_validate's kernels and verdicts, as far as they can be tested without counters. */
#include "support/testing.h"
#include "utils/validate/findings.h"
#include "utils/validate/walk.h"

#include <errno.h>
#include <papix.h>

TEST(a_lap_of_loads_comes_to_every_place_once)
{
    for (unsigned bits = 0; bits <= 13; bits++) {
        struct walk walk = {.stride = 64, .log2_places = bits};
        size_t steps = 0;

        assert_true(walk_prepare_loads(&walk));

        const void *first = walk.next;

        do {
            walk_load(&walk, 1);
            steps++;
        } while (walk.next != first && steps <= 1U << bits);
        assert_equal(steps, 1U << bits);
        walk_release(&walk);
    }
}

TEST(a_lap_of_stores_comes_to_every_place_once)
{
    enum { STRIDE = 64, BITS = 11, PLACES = 1 << BITS };
    struct walk walk = {.stride = STRIDE, .log2_places = BITS};
    size_t written = 0;

    assert_true(walk_prepare_stores(&walk));
    memset(walk.memory, 0, STRIDE * PLACES);
    walk_store(&walk, 100);
    walk_store(&walk, PLACES - 100);
    for (size_t i = 0; i < PLACES; i++)
        written += walk.memory[i * STRIDE];
    assert_equal(written, PLACES);
    walk_release(&walk);
}

TEST(a_working_set_beyond_the_machines_memory_is_refused)
{
    struct walk walk = {.stride = 64, .log2_places = 44};

    assert_false(walk_prepare_stores(&walk));
    assert_equal(errno, ENOMEM);
}

/* These include the AVX-512 loops, which the simulator can't run. */
static void run_and_count(void *count, struct kernel *kernel)
{
    kernel->run(&kernel->walk, KERNEL_ROUND_STEP);
    *(unsigned *)count += kernel->answers[PAPI_FP_OPS_idx].per_round > 0;
}

TEST(every_loop_that_is_offered_can_run_here)
{
    unsigned with_flops = 0;

    visit_instruction_kernels(run_and_count, &with_flops);
    assert_true(with_flops >= 2);
}

struct search {
    const char *name;
    size_t bytes;
};

static void find_size(void *context, struct kernel *kernel)
{
    struct search *search = context;

    if (strcmp(kernel->name, search->name) == 0)
        search->bytes = kernel->walk.stride << kernel->walk.log2_places;
}

/* In KiB, as are the caches; 0 if there is no such kernel. */
static size_t working_set(const char *name, int l1, int l2, int l3)
{
    const int sizes[] = {l1, l2, l3};
    PAPI_mh_info_t caches = {0};
    struct search search = {name, 0};

    for (; caches.levels < 3 && sizes[caches.levels] > 0; caches.levels++)
        caches.level[caches.levels].cache[0] = (PAPI_mh_cache_info_t){
            .type = PAPI_MH_TYPE_UNIFIED, .size = sizes[caches.levels] << 10, .line_size = 64};
    visit_cache_kernels(&caches, find_size, &search);
    return search.bytes >> 10;
}

TEST(working_sets_lie_well_between_the_caches)
{
    assert_equal(working_set("loads-in-l2", 32, 256, 8192), 128);
    assert_equal(working_set("loads-in-l2", 48, 2048, 107520), 256);
    assert_equal(working_set("stores-in-l3", 48, 2048, 107520), 16384);
    assert_equal(working_set("loads-in-memory", 32, 256, 8192), 32768);
    assert_equal(working_set("loads-in-memory", 48, 2048, 516096), 2097152);
    assert_equal(working_set("loads-in-l3", 32, 1024, 4096), 0);
    assert_equal(working_set("loads-in-l3", 64, 1024, 0), 0);
    assert_equal(working_set("loads-in-l2", 0, 0, 0), 0);
    assert_equal(working_set("loads-in-memory", 0, 0, 0), 65536);
}

static struct trial judge(enum accuracy accuracy, int origin, double per_round, long long measured)
{
    return trial_judge((struct answer){accuracy, per_round}, origin, 1000, measured);
}

TEST(the_limits_depend_on_the_answer_and_on_who_counts)
{
    static const struct {
        enum accuracy accuracy;
        int origin;
        double per_round;
        long long measured;
        enum verdict verdict;
    } cases[] = {
        {ARCHITECTURAL, PAPIX_ORIGIN_EXACT, 5, 5000, VERDICT_PASS},
        {ARCHITECTURAL, PAPIX_ORIGIN_EXACT, 5, 5001, VERDICT_WRONG},
        {ARCHITECTURAL, PAPIX_ORIGIN_EXACT, 0, 1, VERDICT_WRONG},
        {ARCHITECTURAL, PAPIX_ORIGIN_MACHINE, 5, 5100, VERDICT_PASS},
        {ARCHITECTURAL, PAPIX_ORIGIN_MACHINE, 5, 4899, VERDICT_WRONG},
        {ARCHITECTURAL, PAPIX_ORIGIN_MACHINE, 5, 0, VERDICT_ZERO},
        {ARCHITECTURAL, PAPIX_ORIGIN_MACHINE, 0, -3, VERDICT_PASS},
        {ARCHITECTURAL, PAPIX_ORIGIN_MACHINE, 0, 21, VERDICT_WRONG},
        {PREFETCHED, PAPIX_ORIGIN_MACHINE, 1, 2000, VERDICT_PASS},
        {PREFETCHED, PAPIX_ORIGIN_MODELLED, 1, 2000, VERDICT_WRONG},
        {LOWER_BOUND, PAPIX_ORIGIN_MACHINE, 1, 1000000, VERDICT_PASS},
        {LOWER_BOUND, PAPIX_ORIGIN_MODELLED, 1, 600, VERDICT_WRONG},
        {LOWER_BOUND, PAPIX_ORIGIN_MACHINE, 0.01, 0, VERDICT_ZERO},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (judge(cases[i].accuracy, cases[i].origin, cases[i].per_round, cases[i].measured)
                .verdict != cases[i].verdict)
            fail_test("case %zu has another verdict", i);
}

TEST(a_preset_has_its_worst_verdict_and_zeros_alone_prove_nothing)
{
    static const struct {
        double per_round;
        long long measured;
        enum verdict so_far;
    } steps[] = {{0, 0, VERDICT_UNCHECKED},
                 {1, 1000, VERDICT_PASS},
                 {1, 0, VERDICT_ZERO},
                 {0, 1000, VERDICT_WRONG},
                 {1, 1000, VERDICT_WRONG}};
    struct findings findings = {.presets = {{.is_wanted = true}}};

    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        const struct trial trial =
            judge(ARCHITECTURAL, PAPIX_ORIGIN_MACHINE, steps[i].per_round, steps[i].measured);

        finding_add(&findings.presets[0], &trial);
        assert_equal(findings_count(&findings, steps[i].so_far), 1);
    }
    findings_free(&findings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lap_of_loads_comes_to_every_place_once),
        cmocka_unit_test(a_lap_of_stores_comes_to_every_place_once),
        cmocka_unit_test(a_working_set_beyond_the_machines_memory_is_refused),
        cmocka_unit_test(every_loop_that_is_offered_can_run_here),
        cmocka_unit_test(working_sets_lie_well_between_the_caches),
        cmocka_unit_test(the_limits_depend_on_the_answer_and_on_who_counts),
        cmocka_unit_test(a_preset_has_its_worst_verdict_and_zeros_alone_prove_nothing),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
