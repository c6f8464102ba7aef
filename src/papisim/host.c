/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "host.h"

struct host host;

void host_init(void)
{
    __builtin_cpu_init();
    host.has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                    __builtin_cpu_supports("bmi2");
    host.has_fma = __builtin_cpu_supports("fma");
}
