#include "loops.h"

#include <omp.h>

enum { THREADS = 4, ROUNDS = 200000 };

/* A thread that spun at the barrier would count far more. */
enum { BARRIER_INSTRUCTIONS = 2000 };

CASE(each_thread_of_a_team_counts_its_work_and_no_waiting)
{
    long long values[THREADS][2] = {{0}};

    init_library();
#pragma omp parallel num_threads(THREADS)
    {
        const int number = omp_get_thread_num();
        const int set = SET_OF("PAPI_FML_INS", "PAPI_TOT_INS");

        assert_ok(PAPI_start(set));
        multiply(ROUNDS * (number + 1L));
#pragma omp barrier
        assert_ok(PAPI_stop(set, values[number]));
    }
    for (int i = 0; i < THREADS; i++) {
        const long long rounds = ROUNDS * (i + 1LL);

        assert_equal(values[i][0], rounds);
        assert_between(values[i][1], 3 * rounds, 3 * rounds + BARRIER_INSTRUCTIONS);
    }
}
