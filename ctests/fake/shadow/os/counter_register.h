/* Takes the place of src/os/counter_register.h: the registers are the fake kernel's. */
#ifndef PAPILLON_OS_COUNTER_REGISTER_H
#define PAPILLON_OS_COUNTER_REGISTER_H

#include "os/kernel.h"

#include <stdbool.h>
#include <stdint.h>

#define counter_record_read kernel_perf_read

bool counter_register_exists(uint32_t number);
uint64_t counter_register_read(uint32_t number);
uint64_t counter_timestamp(void);

#endif
