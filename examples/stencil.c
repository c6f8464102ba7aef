/* Heat spreads through a plate that is cut into one strip for each MPI rank; OpenMP threads share
 * a strip. doc/regions.md measures it.
 *
 *     stencil [SIZE [STEPS [even]]]
 *
 * Without "even" the last rank gets twice the rows of the others, for the report to find. */
#include <mpi.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Rows 0 and rows + 1 are the neighbours' edges. */
struct strip {
    int rank, ranks;
    long rows, columns;
    double *now, *next;
};

static long rows_of(int rank, int ranks, long size, int is_even)
{
    const long share = size / (is_even ? ranks : ranks + 1);

    return rank < ranks - 1 ? share : size - share * (ranks - 1);
}

static void exchange_edges(const struct strip *strip)
{
    const int above = strip->rank > 0 ? strip->rank - 1 : MPI_PROC_NULL;
    const int below = strip->rank < strip->ranks - 1 ? strip->rank + 1 : MPI_PROC_NULL;
    const int count = (int)strip->columns;
    double *const last = strip->now + strip->rows * strip->columns;

    PAPI_hl_region_begin("exchange");
    MPI_Sendrecv(strip->now + count, count, MPI_DOUBLE, above, 0, last + count, count, MPI_DOUBLE,
                 below, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(last, count, MPI_DOUBLE, below, 1, strip->now, count, MPI_DOUBLE, above, 1,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    PAPI_hl_region_end("exchange");
}

/* Four flops a point. */
static void sweep(const struct strip *strip)
{
    const long width = strip->columns;
    const double *restrict now = strip->now;
    double *restrict next = strip->next;

#pragma omp parallel
    {
        PAPI_hl_region_begin("sweep");
#pragma omp for schedule(static) nowait
        for (long row = 1; row <= strip->rows; row++)
            for (long at = row * width + 1; at < (row + 1) * width - 1; at++)
                next[at] = 0.25 * (now[at - 1] + now[at + 1] + now[at - width] + now[at + width]);
        PAPI_hl_region_end("sweep");
    }
}

/* Three flops a point. */
static double residual(const struct strip *strip)
{
    double sum = 0;

#pragma omp parallel reduction(+ : sum)
    {
        PAPI_hl_region_begin("residual");
#pragma omp for schedule(static) nowait
        for (long at = strip->columns; at < (strip->rows + 1) * strip->columns; at++)
            sum += (strip->next[at] - strip->now[at]) * (strip->next[at] - strip->now[at]);
        PAPI_hl_region_end("residual");
    }
    PAPI_hl_region_begin("reduce");
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    PAPI_hl_region_end("reduce");
    return sum;
}

static double solve(struct strip *strip, long steps)
{
    double change = 0;

    PAPI_hl_region_begin("solve");
    for (long step = 1; step <= steps; step++) {
        double *const old = strip->now;

        exchange_edges(strip);
        sweep(strip);
        if (step % 5 == 0)
            change = residual(strip);
        strip->now = strip->next;
        strip->next = old;
    }
    PAPI_hl_region_end("solve");
    return change;
}

/* The left edge is hot. */
static void set_up(struct strip *strip)
{
    const size_t points = (size_t)((strip->rows + 2) * strip->columns);

    PAPI_hl_region_begin("setup");
    strip->now = malloc(points * sizeof(double));
    strip->next = malloc(points * sizeof(double));
    if (!strip->now || !strip->next) {
        fputs("stencil: out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    for (size_t at = 0; at < points; at++)
        strip->now[at] = strip->next[at] = at % (size_t)strip->columns == 0 ? 100 : 0;
    PAPI_hl_region_end("setup");
}

int main(int argc, char **argv)
{
    const long size = argc > 1 ? strtol(argv[1], NULL, 10) : 2000;
    const long steps = argc > 2 ? strtol(argv[2], NULL, 10) : 50;
    struct strip strip = {.columns = size + 2};
    int provided;

    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &strip.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &strip.ranks);
    if (size <= strip.ranks || size > 1000000) {
        fputs("stencil: SIZE must be above the number of ranks, and at most 1000000\n", stderr);
        MPI_Finalize();
        return EXIT_FAILURE;
    }
    strip.rows = rows_of(strip.rank, strip.ranks, size, argc > 3 && strcmp(argv[3], "even") == 0);
    set_up(&strip);

    const double change = solve(&strip, steps);

    if (strip.rank == 0)
        printf("residual after %ld steps: %g\n", steps, change);
    free(strip.now);
    free(strip.next);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
