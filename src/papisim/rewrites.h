/* SPDX-License-Identifier: GPL-2.0-or-later
 * Changes to Valgrind's translation of a block, in the order in which they are made. */
#ifndef PAPISIM_REWRITES_H
#define PAPISIM_REWRITES_H

#include "tool.h"

/* These give the results of a real CPU where Valgrind would not. They may end the block early. */
IRSB *use_hardware_x87(IRSB *block);
IRSB *use_hardware_fma(IRSB *block); /* The loads of an FMA stay in the block, unused. */
IRSB *honour_mxcsr(IRSB *block);

/* These are for speed. */
IRSB *keep_vectors_in_registers(IRSB *block);
void drop_overwritten_puts(IRSB *block, Addr start);
IRSB *keep_scalars_apart(IRSB *block, Addr start); /* After the block is instrumented. */

/* Once writes are dropped, Valgrind may put off a load or a division until its first use, or drop
 * it too. */
IRSB *keep_faults_in_place(IRSB *block);

#endif
