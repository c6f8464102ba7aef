/* Counts two ways to add up a matrix: along its rows, as it lies in memory, and down its columns.
 *
 *     cc -O2 matrix_walk.c $(pkg-config --cflags --libs papi)
 *
 * Exits with 2 if none of the CPU's events can be counted here. */
#include <papi.h>
#include <papix.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 1024, EVENTS = 7, EXIT_NO_CPU_EVENTS = 2 };

static const char *const wanted[EVENTS] = {"PAPI_TOT_INS",     "PAPI_TOT_CYC", "PAPI_FP_OPS",
                                           "PAPI_L1_DCM",      "PAPI_BR_MSP",  "perf::TASK-CLOCK",
                                           "perf::PAGE-FAULTS"};

static volatile double matrix[SIZE][SIZE];
static volatile double result; /* Else the compiler would drop the additions. */

static double sum_by_rows(void)
{
    double sum = 0;

    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            sum += matrix[row][column];
    return sum;
}

static double sum_by_columns(void)
{
    double sum = 0;

    for (int column = 0; column < SIZE; column++)
        for (int row = 0; row < SIZE; row++)
            sum += matrix[row][column];
    return sum;
}

static int check(int status)
{
    if (status < 0) {
        fprintf(stderr, "matrix_walk: %s\n", PAPIX_last_error());
        exit(EXIT_FAILURE);
    }
    return status;
}

static long long measure(int set, double (*work)(void))
{
    long long count;

    check(PAPI_start(set));
    result = work();
    check(PAPI_stop(set, &count));
    return count;
}

/* Lists the events that can be counted here, and says why the first of the others can't. */
static int find_events(int *codes)
{
    int count = 0;

    for (int i = 0; i < EVENTS; i++) {
        if (PAPI_query_named_event(wanted[i]) == PAPI_OK)
            check(PAPI_event_name_to_code(wanted[i], &codes[count++]));
        else if (count == i)
            printf("%s.\n", PAPIX_last_error());
        else
            printf("%s can't be counted either.\n", wanted[i]);
    }
    return count;
}

/* One event at a time, since a CPU may have too few counters for all of them. */
static void print_row(int set, int code)
{
    static const char *const origins[] = {[PAPIX_ORIGIN_MACHINE] = "measured",
                                          [PAPIX_ORIGIN_EXACT] = "simulated, exact",
                                          [PAPIX_ORIGIN_MODELLED] = "simulated, from a model"};
    static PAPI_event_info_t info;

    check(PAPI_get_event_info(code, &info));
    check(PAPI_add_event(set, code));

    const long long by_rows = measure(set, sum_by_rows);
    const long long by_columns = measure(set, sum_by_columns);

    check(PAPI_remove_event(set, code));
    printf("%-18s %12lld %12lld %-2s  %s\n", info.symbol, by_rows, by_columns, info.units,
           origins[check(PAPIX_event_origin(code))]);
}

int main(void)
{
    int codes[EVENTS];
    int set = PAPI_NULL;
    int status = EXIT_NO_CPU_EVENTS;

    check(PAPI_library_init(PAPI_VER_CURRENT));
    check(PAPI_create_eventset(&set));

    const int count = find_events(codes);

    if (count == 0)
        return status;
    for (int row = 0; row < SIZE; row++)
        for (int column = 0; column < SIZE; column++)
            matrix[row][column] = row + column;

    printf("\n%-18s %12s %12s\n", "Sum of 1024 x 1024", "by rows", "by columns");
    for (int i = 0; i < count; i++) {
        print_row(set, codes[i]);
        if (IS_PRESET(codes[i]))
            status = EXIT_SUCCESS;
    }
    PAPI_shutdown();
    return status;
}
