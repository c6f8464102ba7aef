#include "loops.h"

#define ARITHMETIC(count) [INSTRUCTIONS] = (count), [FP_INSTRUCTIONS] = (count)
#define SINGLE(count) [FP_OPERATIONS] = (count), [SP_OPERATIONS] = (count)
#define DOUBLE(count) [FP_OPERATIONS] = (count), [DP_OPERATIONS] = (count)

BODY_COUNTS(scalars_by_kind,
            "addsd %xmm1, %xmm0; subsd %xmm1, %xmm0; mulsd %xmm1, %xmm0; divsd %xmm1, %xmm0;"
            "sqrtsd %xmm1, %xmm0; maxsd %xmm1, %xmm0",
            ARITHMETIC(6), DOUBLE(6), [ADDS] = 2, [MULTIPLIES] = 1, [DIVIDES] = 1, [ROOTS] = 1)

BODY_COUNTS(
    single_precision_lanes,
    "addss %xmm1, %xmm0; mulps %xmm1, %xmm0; vdivps %ymm1, %ymm2, %ymm0;"
    "vrsqrtps %ymm1, %ymm0; rcpss %xmm1, %xmm0",
    ARITHMETIC(5),
    SINGLE(22), [SP_VECTORS] = 3, [ADDS] = 1, [MULTIPLIES] = 1, [DIVIDES] = 1, [RECIPROCALS] = 2)

BODY_COUNTS(double_precision_lanes, "addpd %xmm1, %xmm0; vmulpd %ymm9, %ymm10, %ymm11",
            ARITHMETIC(2), DOUBLE(6), [DP_VECTORS] = 2, [ADDS] = 1, [MULTIPLIES] = 1)

BODY_COUNTS(an_operation_whose_result_is_unused,
            "mulsd %xmm1, %xmm0; xorps %xmm0, %xmm0", [INSTRUCTIONS] = 2, [FP_INSTRUCTIONS] = 1,
            DOUBLE(1), [MULTIPLIES] = 1)

BODY_COUNTS(addsub_and_hadd_have_one_operation_for_each_lane,
            "vaddsubpd %ymm1, %ymm2, %ymm0; haddpd %xmm1, %xmm0; vaddsubps %xmm1, %xmm2, %xmm0",
            ARITHMETIC(3), [FP_OPERATIONS] = 10, [DP_OPERATIONS] = 6, [SP_OPERATIONS] = 4,
            [DP_VECTORS] = 2, [SP_VECTORS] = 1, [ADDS] = 3)

BODY_COUNTS(an_fma_has_two_operations_for_each_lane,
            "vfmadd231sd %xmm1, %xmm2, %xmm0; vfnmsub132pd %ymm1, %ymm2, %ymm0;"
            "vfmaddsub213ps %ymm1, %ymm2, %ymm0; vfmsub213ss %xmm1, %xmm2, %xmm0",
            ARITHMETIC(4), [FP_OPERATIONS] = 28, [DP_OPERATIONS] = 10, [SP_OPERATIONS] = 18,
            [DP_VECTORS] = 1, [SP_VECTORS] = 1, [FMAS] = 4)

BODY_COUNTS(the_memory_operand_of_an_fma_is_one_load, "vfmadd231pd (%rsi), %ymm2, %ymm0",
            ARITHMETIC(1), DOUBLE(8), [DP_VECTORS] = 1, [FMAS] = 1, [LOADS] = 1)

BODY_COUNTS(x87_arithmetic_has_no_precision,
            "fld1; fadd %st(0), %st; fmull (%rsi); fdiv %st(0), %st; fsqrt; fchs; fstp %st(0)",
            [INSTRUCTIONS] = 7, [FP_INSTRUCTIONS] = 4, [FP_OPERATIONS] = 4, [ADDS] = 1,
            [MULTIPLIES] = 1, [DIVIDES] = 1, [ROOTS] = 1, [LOADS] = 1)

BODY_COUNTS(moves_logic_comparisons_and_conversions_are_no_arithmetic,
            "movapd %xmm1, %xmm0; andpd %xmm1, %xmm0; ucomisd %xmm1, %xmm0; cvtsi2sd %rdi, %xmm0;"
            "vpaddd %ymm1, %ymm2, %ymm0; vshufpd $1, %ymm1, %ymm2, %ymm0",
            [INSTRUCTIONS] = 6)

/* An odd order leaves a remainder to the vector loops. */
static const size_t orders[] = {64, 101};

#define CHECK_GEMM(gemm, real, precision)                                   \
    for (size_t i = 0; i < COUNT_OF(orders); i++) {                         \
        const size_t n = orders[i];                                         \
        __typeof__(real) *const a = fresh_memory(3 * n * n * sizeof(real)); \
        const int set = SET_OF("PAPI_FP_OPS", precision);                   \
        long long values[2];                                                \
                                                                            \
        assert_ok(PAPI_start(set));                                         \
        gemm(n, a, a + n * n, a + 2 * n * n);                               \
        assert_ok(PAPI_stop(set, values));                                  \
        assert_equal(values[0], 2 * n * n * n);                             \
        assert_equal(values[1], 2 * n * n * n);                             \
    }

CASE(scalar_gemm_has_twice_n_cubed_operations)
{
    init_library();
    CHECK_GEMM(dgemm_scalar, double, "PAPI_DP_OPS")
    CHECK_GEMM(sgemm_scalar, float, "PAPI_SP_OPS")
}

CASE(so_has_gemm_with_avx2_and_fma)
{
    if (!has_avx2_and_fma())
        skip();
    init_library();

    const int kinds = SET_OF("PAPI_FMA_INS", "PAPI_VEC_DP", "PAPI_VEC_SP");
    long long seen[3];

    assert_ok(PAPI_start(kinds));
    CHECK_GEMM(dgemm_fma, double, "PAPI_DP_OPS")
    CHECK_GEMM(sgemm_fma, float, "PAPI_SP_OPS")
    assert_ok(PAPI_stop(kinds, seen));
    assert_true(seen[0] > 0 && seen[1] > 0 && seen[2] > 0);
}
