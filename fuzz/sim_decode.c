/* SPDX-License-Identifier: GPL-2.0-or-later
 * The input is an x86-64 instruction. */
#include "fuzz.h"
#include "papisim/flags.h"
#include "papisim/operations.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct instruction instruction = decode(data, size);

    if (instruction.operations > 16 || operation_of(&instruction) >= OPERATION_COUNT)
        abort();
    flags_are_dead_at(data, size, 0);
    return 0;
}
