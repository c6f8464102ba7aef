/* What only x86's CPUID instruction tells: the TLBs and the hypervisor. */
#ifndef PAPILLON_OS_CPUID_H
#define PAPILLON_OS_CPUID_H

#include <papi.h>
#include <stdint.h>

struct cpuid_result {
    uint32_t eax, ebx, ecx, edx;
};

typedef struct cpuid_result cpuid_source(uint32_t leaf, uint32_t subleaf);

/* Runs the instruction. Gives zeroes on other architectures. */
struct cpuid_result cpuid_of_this_cpu(uint32_t leaf, uint32_t subleaf);

/* Adds the TLBs, one for each page size, to info->mem_hierarchy, and fills the virtual_* fields.
 * info->vendor must be set. */
void cpuid_describe(cpuid_source *cpuid, PAPI_hw_info_t *info);

#endif
