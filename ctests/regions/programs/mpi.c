/* The tutorial's stencil, under Open MPI with OpenMP. */
#include "counting/shared/work.h"
#include "regions/shared/runs.h"

#define MPIRUN                                                                           \
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_btl=self,vader " \
    "OMPI_MCA_pml=ob1 OMPI_MCA_mpi_yield_when_idle=1 OMP_NUM_THREADS=2 "                 \
    "OMP_WAIT_POLICY=passive '" MPIEXEC "' --oversubscribe --bind-to none"

static void need_open_mpi(void)
{
    expect(0, "'" MPIEXEC "' --version");
    if (!strstr(last.out, "Open"))
        skip();
}

RUN_CASE(ranks_and_threads_come_together_and_a_rerun_keeps_the_first)
{
    need_open_mpi();
    need_counters();
    expect(0, "for steps in 5 10; do PAPI_EVENTS=perf::PAGE-FAULTS " MPIRUN " -n 3 '" STENCIL
              "' 1000 $steps || exit; done; ls papi_hl_output");
    assert_contains(last.out, "\nrank_000000.json\nrank_000001.json\nrank_000002.json\n");
    load_report("");
    assert_equal(number_at(report, "threads"), 6);
    assert_equal(field("solve/sweep", "visits"), 6 * 10);
    assert_equal(field("solve/exchange", "threads"), 3);
    assert_equal(figure("setup", "perf::PAGE-FAULTS", "max_rank"), 2);
    load_report("papi_hl_output-*");
    assert_equal(field("solve/sweep", "visits"), 6 * 5);
}

#ifdef HAS_SIMULATOR
RUN_CASE(the_simulator_finds_the_flops_of_the_loops)
{
    need_open_mpi();
    expect(0, "PAPI_EVENTS=PAPI_FP_OPS " MPIRUN " -n 2 papi_sim --no-model '" STENCIL "' 60 5");
    load_report("");
    assert_equal(total("solve/sweep", "PAPI_FP_OPS"), 4 * 60 * 60 * 5);
    assert_equal(figure("solve/sweep", "PAPI_FP_OPS", "max"),
                 2 * figure("solve/sweep", "PAPI_FP_OPS", "min"));
    assert_equal(figure("solve/sweep", "PAPI_FP_OPS", "max_rank"), 1);
}
#endif
