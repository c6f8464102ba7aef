/* The running program: where it and its libraries are loaded, and how much memory it has. */
#ifndef PAPILLON_OS_PROCESS_H
#define PAPILLON_OS_PROCESS_H

#include <papi.h>

int process_describe_executable(PAPI_exe_info_t *info);

/* The caller frees info->map. Equal lists have equal bytes. */
int process_list_libraries(PAPI_shlib_info_t *info);

int process_measure_memory(PAPI_dmem_info_t *info);

#endif
