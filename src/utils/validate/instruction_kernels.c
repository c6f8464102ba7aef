/* Turns what a loop holds into what each preset should count. */
#include "utils/validate/loops.h"

/* Volatile operands make the compiler emit each operation, alone and scalar. */
#define SCALAR_LOOP(name, type)                            \
    static void name(struct walk *unused, uint64_t rounds) \
    {                                                      \
        volatile type one = 1;                             \
        volatile type result;                              \
                                                           \
        (void)unused;                                      \
        while (rounds-- > 0) {                             \
            result = one + one;                            \
            result = one + one;                            \
            result = one + one;                            \
            result = one * one;                            \
            result = one * one;                            \
        }                                                  \
        (void)result;                                      \
    }

SCALAR_LOOP(scalar_double, double)
SCALAR_LOOP(scalar_single, float)

/* The volatile store keeps the branch from becoming a conditional move. */
static void branch_at_random(struct walk *walk, uint64_t rounds)
{
    volatile uint64_t sink;
    uint64_t state = walk->position;

    while (rounds-- > 0) {
        state = state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
        if (state >> 63)
            sink = state;
    }
    (void)sink;
    walk->position = state;
}

static void answer_floating_point(struct kernel *kernel, const struct loop *loop)
{
    const unsigned plain = loop->adds + loop->multiplies;
    const unsigned operations = (plain + 2 * loop->fused_multiply_adds) * loop->lanes;
    const unsigned vectors = loop->lanes > 1 ? plain : 0;

    kernel_answer(kernel, FDV_INS, ARCHITECTURAL, loop->divides);
    /* CPUs differ on whether a divide or a square root is an operation, or which of the two. */
    if (loop->divides > 0) {
        kernel_answer(kernel, FSQ_INS, ARCHITECTURAL, loop->square_roots);
        kernel_answer(kernel, FP_STAL, LOWER_BOUND, 0.1);
        return;
    }
    kernel_answer(kernel, FSQ_INS, ARCHITECTURAL, 0);
    kernel_answer(kernel, FP_OPS, ARCHITECTURAL, operations);
    kernel_answer(kernel, SP_OPS, ARCHITECTURAL, loop->is_single ? operations : 0);
    kernel_answer(kernel, DP_OPS, ARCHITECTURAL, loop->is_single ? 0 : operations);
    kernel_answer(kernel, FMA_INS, ARCHITECTURAL, loop->fused_multiply_adds);
    /* They also differ on whether an FMA is one instruction or two, and an add or a multiply. */
    if (loop->fused_multiply_adds > 0)
        return;
    kernel_answer(kernel, FP_INS, ARCHITECTURAL, plain);
    kernel_answer(kernel, FAD_INS, ARCHITECTURAL, loop->adds);
    kernel_answer(kernel, FML_INS, ARCHITECTURAL, loop->multiplies);
    kernel_answer(kernel, VEC_INS, ARCHITECTURAL, vectors);
    kernel_answer(kernel, VEC_SP, ARCHITECTURAL, loop->is_single ? vectors : 0);
    kernel_answer(kernel, VEC_DP, ARCHITECTURAL, loop->is_single ? 0 : vectors);
}

static void answer_branches(struct kernel *kernel, const struct loop *loop)
{
    const unsigned taken = loop->taken_branches + 1;
    const unsigned conditional = taken + loop->untaken_branches;

    kernel_answer(kernel, BR_INS, ARCHITECTURAL, conditional + loop->jumps);
    kernel_answer(kernel, BR_CN, ARCHITECTURAL, conditional);
    kernel_answer(kernel, BR_UCN, ARCHITECTURAL, loop->jumps);
    kernel_answer(kernel, BR_TKN, ARCHITECTURAL, taken);
    kernel_answer(kernel, BR_NTK, ARCHITECTURAL, loop->untaken_branches);
    kernel_answer(kernel, BR_MSP, APPROXIMATE, 0);
    /* Many CPUs count jumps among the predicted branches. */
    if (loop->jumps == 0)
        kernel_answer(kernel, BR_PRC, APPROXIMATE, conditional);
}

static void answer_memory(struct kernel *kernel, const struct loop *loop)
{
    const unsigned accesses = loop->loads + loop->stores;

    kernel_answer(kernel, LD_INS, ARCHITECTURAL, loop->loads);
    kernel_answer(kernel, SR_INS, ARCHITECTURAL, loop->stores);
    kernel_answer(kernel, LST_INS, ARCHITECTURAL, accesses);
    kernel_answer(kernel, L1_DCR, APPROXIMATE, loop->loads);
    kernel_answer(kernel, L1_DCW, APPROXIMATE, loop->stores);
    kernel_answer(kernel, L1_TCW, APPROXIMATE, loop->stores);
    kernel_answer(kernel, L1_DCA, APPROXIMATE, accesses);
    kernel_answer(kernel, L1_DCH, APPROXIMATE, accesses);
    kernel_answer(kernel, L1_ICM, APPROXIMATE, 0);
    kernel_answer(kernel, TLB_IM, APPROXIMATE, 0);
    if (loop->loads > 0) {
        kernel_answer(kernel, L1_TCR, LOWER_BOUND, loop->loads);
        kernel_answer(kernel, L1_TCA, LOWER_BOUND, loop->loads);
        kernel_answer(kernel, L1_TCH, LOWER_BOUND, loop->loads);
    }
}

static void answer_synchronisation(struct kernel *kernel, const struct loop *loop)
{
    const unsigned passing = loop->passing_conditional_stores;
    const unsigned failing = loop->failing_conditional_stores;

    kernel_answer(kernel, SYC_INS, LOWER_BOUND, loop->barriers);
    kernel_answer(kernel, CSR_SUC, APPROXIMATE, passing);
    kernel_answer(kernel, CSR_FAL, APPROXIMATE, failing);
    kernel_answer(kernel, CSR_TOT, APPROXIMATE, passing + failing);
}

static unsigned count_instructions(const struct loop *loop)
{
    const unsigned decrement_and_branch = 2;

    return decrement_and_branch + loop->chained_integer_adds + loop->loads + loop->stores +
           loop->taken_branches + loop->untaken_branches + loop->jumps + loop->other_instructions +
           loop->adds + loop->multiplies + loop->fused_multiply_adds + loop->divides +
           loop->square_roots + loop->barriers + loop->passing_conditional_stores +
           loop->failing_conditional_stores;
}

static void visit_loop(const struct loop *loop, kernel_visitor *visit, void *context)
{
    struct kernel kernel = {.name = loop->name, .run = loop->run};

    if (!loop->is_compiled)
        kernel_answer(&kernel, TOT_INS, ARCHITECTURAL, count_instructions(loop));
    if (loop->lanes > 0 || loop->chained_integer_adds > 0)
        answer_floating_point(&kernel, loop);
    if (loop->barriers > 0) {
        answer_synchronisation(&kernel, loop);
    } else if (loop->lanes == 0) {
        answer_branches(&kernel, loop);
        answer_memory(&kernel, loop);
    }
    if (loop->chained_integer_adds > 0) {
        kernel_answer(&kernel, TOT_IIS, APPROXIMATE, count_instructions(loop));
        kernel_answer(&kernel, INT_INS, APPROXIMATE, loop->chained_integer_adds + 1);
        kernel_answer(&kernel, TOT_CYC, APPROXIMATE, loop->chained_integer_adds);
        kernel_answer(&kernel, REF_CYC, LOWER_BOUND, 0.01); /* It may tick at only 25 MHz. */
    }
    visit(context, &kernel);
}

void visit_instruction_kernels(kernel_visitor *visit, void *context)
{
    static const struct loop compiled[] = {
        {"double", scalar_double, true, .adds = 3, .multiplies = 2, .lanes = 1},
        {"single", scalar_single, true, .adds = 3, .multiplies = 2, .lanes = 1, .is_single = true},
    };
    struct loop loops[MAX_ASSEMBLY_LOOPS];
    const size_t count = assembly_loops(loops);
    struct kernel coin = {.name = "random-branches", .run = branch_at_random};

    for (size_t i = 0; i < count; i++)
        visit_loop(&loops[i], visit, context);
    for (size_t i = 0; i < sizeof compiled / sizeof *compiled; i++)
        visit_loop(&compiled[i], visit, context);
    kernel_answer(&coin, BR_MSP, APPROXIMATE, 0.5);
    visit(context, &coin);
}
