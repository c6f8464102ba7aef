/* SPDX-License-Identifier: GPL-2.0-or-later
 * What the real CPU offers beyond SSE2. It changes only the speed of a simulation. */
#ifndef PAPISIM_HOST_H
#define PAPISIM_HOST_H

#include "tool.h"

extern struct host {
    bool has_avx2; /* With BMI1 and BMI2. */
    bool has_fma;
} host;

void host_init(void);

#endif
