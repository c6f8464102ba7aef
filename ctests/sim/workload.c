/* `workload KERNEL SIZE REPEATS` runs a kernel and prints its CPU time in seconds. It uses no PAPI,
 * so that Cachegrind and papi_sim run the very same program. */
#include "kernels.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static size_t size; /* The order of the matrices, or the length of the arrays. */
static double *a, *b, *c;
static uint32_t *keys;

static void dgemm(void)
{
    dgemm_scalar(size, a, b, c);
}

static void dgemm_with_fma(void)
{
    dgemm_fma(size, a, b, c);
}

static void triad(void)
{
    for (size_t i = 0; i < size; i++)
        c[i] = a[i] + 3.0 * b[i];
}

static void quicksort(uint32_t *first, uint32_t *last)
{
    while (first < last) {
        const uint32_t pivot = first[(last - first) / 2];
        uint32_t *low = first;
        uint32_t *high = last;

        for (;; low++, high--) {
            while (*low < pivot)
                low++;
            while (*high > pivot)
                high--;
            if (low >= high)
                break;

            const uint32_t key = *low;

            *low = *high;
            *high = key;
        }
        quicksort(first, high);
        first = high + 1;
    }
}

static void sort(void)
{
    static uint64_t state = 1;

    for (size_t i = 0; i < size; i++) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        keys[i] = (uint32_t)(state >> 32);
    }
    quicksort(keys, keys + size - 1);
}

static double cpu_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void *allocate(size_t count, size_t bytes)
{
    void *array = calloc(count, bytes);

    if (!array)
        abort();
    return array;
}

static double *filled(size_t length)
{
    double *array = allocate(length, sizeof *array);

    for (size_t i = 0; i < length; i++)
        array[i] = 1.0 / (double)(i % 7 + 1);
    return array;
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)(void);
        int dimensions;
    } kernels[] = {{"dgemm", dgemm, 2},
                   {"dgemm-fma", dgemm_with_fma, 2},
                   {"triad", triad, 1},
                   {"sort", sort, 0}};

    for (size_t i = 0; argc == 4 && i < sizeof kernels / sizeof *kernels; i++) {
        if (strcmp(argv[1], kernels[i].name) != 0)
            continue;
        size = strtoul(argv[2], NULL, 10);

        const size_t lengths[] = {1, size, size * size};

        a = filled(lengths[kernels[i].dimensions]);
        b = filled(lengths[kernels[i].dimensions]);
        c = filled(lengths[kernels[i].dimensions]);
        keys = allocate(size, sizeof *keys);

        const double start = cpu_seconds();

        for (int left = atoi(argv[3]); left > 0; left--)
            kernels[i].run();
        printf("%.6f\n", cpu_seconds() - start);
        return EXIT_SUCCESS;
    }
    fputs("usage: workload dgemm|dgemm-fma|triad|sort SIZE REPEATS\n", stderr);
    return EXIT_FAILURE;
}
