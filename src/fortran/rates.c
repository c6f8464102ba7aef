/* Rates, and the counter calls of PAPI 5. */
#include "fortran/routine.h"

PAPIF(flops_rate, FLOPS_RATE, const int *code, float *real_time, float *cpu_time,
      long long *operations, float *mflops, int *check)
{
    *check = PAPI_flops_rate(*code, real_time, cpu_time, operations, mflops);
}

PAPIF(flips_rate, FLIPS_RATE, const int *code, float *real_time, float *cpu_time,
      long long *instructions, float *mflips, int *check)
{
    *check = PAPI_flips_rate(*code, real_time, cpu_time, instructions, mflips);
}

PAPIF(ipc, IPC, float *real_time, float *cpu_time, long long *instructions, float *ipc, int *check)
{
    *check = PAPI_ipc(real_time, cpu_time, instructions, ipc);
}

PAPIF(epc, EPC, const int *code, float *real_time, float *cpu_time, long long *reference_cycles,
      long long *core_cycles, long long *events, float *epc, int *check)
{
    *check = PAPI_epc(*code, real_time, cpu_time, reference_cycles, core_cycles, events, epc);
}

PAPIF(rate_stop, RATE_STOP, int *check)
{
    *check = PAPI_rate_stop();
}

PAPIF(flops, FLOPS, float *real_time, float *cpu_time, long long *operations, float *mflops,
      int *check)
{
    *check = PAPI_flops(real_time, cpu_time, operations, mflops);
}

PAPIF(flips, FLIPS, float *real_time, float *cpu_time, long long *instructions, float *mflips,
      int *check)
{
    *check = PAPI_flips(real_time, cpu_time, instructions, mflips);
}

PAPIF(num_counters, NUM_COUNTERS, int *count)
{
    *count = PAPI_num_counters();
}

PAPIF(start_counters, START_COUNTERS, int *codes, const int *count, int *check)
{
    *check = PAPI_start_counters(codes, *count);
}

PAPIF(read_counters, READ_COUNTERS, long long *values, const int *count, int *check)
{
    *check = PAPI_read_counters(values, *count);
}

PAPIF(accum_counters, ACCUM_COUNTERS, long long *values, const int *count, int *check)
{
    *check = PAPI_accum_counters(values, *count);
}

PAPIF(stop_counters, STOP_COUNTERS, long long *values, const int *count, int *check)
{
    *check = PAPI_stop_counters(values, *count);
}
