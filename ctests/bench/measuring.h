/* What the benchmarks share. They use no test library, and nothing that only Papillon has. */
#ifndef PAPILLON_BENCH_MEASURING_H
#define PAPILLON_BENCH_MEASURING_H

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define CHECK(call) check((call), 0, #call)

static inline void check(int got, int wanted, const char *call)
{
    if (got != wanted)
        errx(EXIT_FAILURE, "%s returned %d", call, got);
}

static inline long long now(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

static inline int ascending(const void *left, const void *right)
{
    const long long a = *(const long long *)left;
    const long long b = *(const long long *)right;

    return (a > b) - (a < b);
}

/* Sorts the samples. */
static inline long long median(long long *samples, size_t count)
{
    qsort(samples, count, sizeof samples[0], ascending);
    return samples[count / 2];
}

#endif
