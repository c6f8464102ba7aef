/* The CPU's make and clock rate, from /proc and /sys. What the kernel doesn't say is left 0. */
#ifndef PAPILLON_OS_CPU_MODEL_H
#define PAPILLON_OS_CPU_MODEL_H

#include <papi.h>

/* Fills the vendor, the model and the revision. */
void cpu_model_describe(PAPI_hw_info_t *info);

struct clock_range {
    int min_mhz;
    int max_mhz; /* Of the fastest core. */
};

int cpu_model_clock_range(struct clock_range *range);

#endif
