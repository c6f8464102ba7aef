/* Kernels whose work is known, for the simulator's tests and its benchmark. */
#ifndef PAPILLON_SIM_KERNELS_H
#define PAPILLON_SIM_KERNELS_H

#include <stddef.h>

/* c += a b, for n by n matrices: 2n^3 operations. Built for scalars, and for AVX2 with FMA. */
void dgemm_scalar(size_t n, const double *a, const double *b, double *c);
void sgemm_scalar(size_t n, const float *a, const float *b, float *c);
void dgemm_fma(size_t n, const double *a, const double *b, double *c);
void sgemm_fma(size_t n, const float *a, const float *b, float *c);

#endif
