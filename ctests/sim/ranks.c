/* `mpirun -np 2 papi_sim ranks`: each rank counts its own work. */
#include "kernels.h"

#include <mpi.h>
#include <papi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROUNDS = 100000 };

int main(int argc, char **argv)
{
    int set = PAPI_NULL;
    int rank;
    long long count = 0;
    long long total = 0;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PAPI_library_init(PAPI_VER_CURRENT);
    PAPI_create_eventset(&set);
    PAPI_add_event(set, PAPI_FML_INS);
    PAPI_start(set);
    multiply(ROUNDS * (rank + 1L));
    PAPI_stop(set, &count);
    MPI_Allreduce(&count, &total, 1, MPI_LONG_LONG, MPI_SUM, MPI_COMM_WORLD);
    MPI_Finalize();
    printf("Rank %d counted %lld of %lld multiplications\n", rank, count, total);
    return count == ROUNDS * (rank + 1LL) && total == 3 * ROUNDS ? EXIT_SUCCESS : EXIT_FAILURE;
}
