/* The machine, the program and the timers. */
#include "fortran/routine.h"

#include <stdint.h>
#include <string.h>

PAPIF(num_hwctrs, NUM_HWCTRS, int *count)
{
    *count = PAPI_num_hwctrs();
}

PAPIF(num_cmp_hwctrs, NUM_CMP_HWCTRS, const int *component, int *count)
{
    *count = PAPI_num_cmp_hwctrs(*component);
}

PAPIF(get_clockrate, GET_CLOCKRATE, int *mhz)
{
    *mhz = PAPI_get_opt(PAPI_CLOCKRATE, NULL);
}

PAPIF(get_hardware_info, GET_HARDWARE_INFO, int *cpus_per_node, int *nodes, int *cpus, int *vendor,
      char *vendor_name, int *model, char *model_name, float *revision, float *mhz,
      string_length vendor_name_length, string_length model_name_length)
{
    static const PAPI_hw_info_t unknown;
    const PAPI_hw_info_t *info = PAPI_get_hardware_info();

    if (!info)
        info = &unknown;
    *cpus_per_node = info->ncpu;
    *nodes = info->nnodes;
    *cpus = info->totalcpus;
    *vendor = info->vendor;
    assign_string(vendor_name, vendor_name_length, info->vendor_string);
    *model = info->model;
    assign_string(model_name, model_name_length, info->model_string);
    *revision = info->revision;
    *mhz = (float)info->cpu_max_mhz;
}

PAPIF(get_exe_info, GET_EXE_INFO, char *path, char *name, long long *text_start,
      long long *text_end, long long *data_start, long long *data_end, long long *bss_start,
      long long *bss_end, int *check, string_length path_length, string_length name_length)
{
    const PAPI_exe_info_t *info = PAPI_get_executable_info();

    *check = info ? PAPI_OK : PAPI_ESYS;
    if (!info)
        return;
    assign_string(path, path_length, info->fullname);
    assign_string(name, name_length, info->address_info.name);
    *text_start = (long long)(uintptr_t)info->address_info.text_start;
    *text_end = (long long)(uintptr_t)info->address_info.text_end;
    *data_start = (long long)(uintptr_t)info->address_info.data_start;
    *data_end = (long long)(uintptr_t)info->address_info.data_end;
    *bss_start = (long long)(uintptr_t)info->address_info.bss_start;
    *bss_end = (long long)(uintptr_t)info->address_info.bss_end;
}

PAPIF(get_dmem_info, GET_DMEM_INFO, long long *sizes, int *check)
{
    PAPI_dmem_info_t info;

    _Static_assert(sizeof info == PAPIF_DMEM_MAXVAL * sizeof *sizes, "an element for each field");
    *check = PAPI_get_dmem_info(&info);
    if (*check == PAPI_OK)
        memcpy(sizes, &info, sizeof info);
}

PAPIF(get_real_cyc, GET_REAL_CYC, long long *time)
{
    *time = PAPI_get_real_cyc();
}

PAPIF(get_real_nsec, GET_REAL_NSEC, long long *time)
{
    *time = PAPI_get_real_nsec();
}

PAPIF(get_real_usec, GET_REAL_USEC, long long *time)
{
    *time = PAPI_get_real_usec();
}

PAPIF(get_virt_cyc, GET_VIRT_CYC, long long *time)
{
    *time = PAPI_get_virt_cyc();
}

PAPIF(get_virt_usec, GET_VIRT_USEC, long long *time)
{
    *time = PAPI_get_virt_usec();
}
