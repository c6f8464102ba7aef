/* SPDX-License-Identifier: GPL-2.0-or-later
 * What every part of the tool needs. There is no libc here, only Valgrind's own functions, and
 * Valgrind runs one thread at a time, so nothing is locked. */
#ifndef PAPISIM_TOOL_H
#define PAPISIM_TOOL_H

#include "components/sim/protocol.h"

#include <pub_tool_basics.h>

#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_tooliface.h>
#include <stdbool.h>

enum { SIM_EXIT_FAILURE = 125 }; /* As papi_sim's own. */

#ifdef __AVX2__
#define HOST_VECTOR_BYTES 32
#else
#define HOST_VECTOR_BYTES 16
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))

#define TELL_USER(...) VG_(printf)("papi_sim: " __VA_ARGS__)

/* Never fails: Valgrind ends the run with a message. */
#define ALLOCATE(type, count) ((type *)VG_(calloc)(SIM_TOOL_NAME, (count), sizeof(type)))

/* What the running thread has counted and no tally holds yet. */
extern struct sim_counts pending;

#endif
