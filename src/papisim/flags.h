/* SPDX-License-Identifier: GPL-2.0-or-later
 * Whether code needs the status flags. Valgrind keeps them in four words, and writes those for most
 * instructions. */
#ifndef PAPISIM_FLAGS_H
#define PAPISIM_FLAGS_H

#include "encoding.h"

/* True if the code from the offset `at` sets all status flags before it can read one. False if that
 * is not sure from these `length` bytes. */
bool flags_are_dead_at(const uint8_t *code, size_t length, size_t at);

#endif
