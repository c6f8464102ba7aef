/* Built twice, with VARIANT as scalar and as fma. */
#include "kernels.h"

#define DEFINE_GEMM(name, variant, real)                                            \
    void name##_##variant(size_t n, const real *restrict a, const real *restrict b, \
                          real c[restrict])                                         \
    {                                                                               \
        for (size_t i = 0; i < n; i++)                                              \
            for (size_t k = 0; k < n; k++)                                          \
                for (size_t j = 0; j < n; j++)                                      \
                    c[i * n + j] += a[i * n + k] * b[k * n + j];                    \
    }
#define DEFINE_VARIANT(variant) \
    DEFINE_GEMM(dgemm, variant, double) DEFINE_GEMM(sgemm, variant, float)

DEFINE_VARIANT(VARIANT)
