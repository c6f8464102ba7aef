/* SPDX-License-Identifier: GPL-2.0-or-later
 * Faster forms of memory_access(), each compiled for one of the usual shapes of caches. */
#ifndef PAPISIM_USUAL_CACHES_H
#define PAPISIM_USUAL_CACHES_H

#include "memory.h"

/* Gives memory_access() itself if there is none. Call it only if `host.has_avx2`. */
memory_accessor *usual_accessor_for(struct access_kind kind);

#endif
