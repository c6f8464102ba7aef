/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "flags.h"

/* add, or, and, sub, xor, cmp, test, neg and comis. */
static bool sets_all_flags(const struct encoding *encoding)
{
    enum { ADC = 2, SBB = 3, TEST = 0, NEG = 3 };
    const unsigned opcode = encoding->opcode;

    if (encoding->map == MAP_0F)
        return is_between(opcode, 0x2e, 0x2f);
    if (encoding->map != MAP_PRIMARY || encoding->has_vex)
        return false;
    if (opcode < 0x40)
        return opcode % 8 < 6 && !is_between(opcode / 8, ADC, SBB);
    if (is_between(opcode, 0x80, 0x83))
        return !is_between(encoding->reg, ADC, SBB);
    if (is_between(opcode, 0xf6, 0xf7))
        return encoding->reg == TEST || encoding->reg == NEG;
    return is_between(opcode, 0x84, 0x85) || is_between(opcode, 0xa8, 0xa9);
}

/* These give the length of a common instruction that neither branches nor computes with a flag, and
 * 0 for any other. One that passes a flag on unchanged, as inc does, is as good as one that
 * leaves all alone. */
static size_t primary_length(const struct encoding *encoding)
{
    const unsigned opcode = encoding->opcode;
    const size_t immediate = encoding->prefix == PREFIX_66 && !encoding->is_64_bit ? 2 : 4;
    const bool is_shift = encoding->reg >= 4;

    if (encoding->has_vex || encoding->prefix > PREFIX_66)
        return 0;
    if (is_between(opcode, 0x50, 0x5f) || opcode == 0x90 || is_between(opcode, 0x98, 0x99))
        return encoding->opcode_end;
    if (is_between(opcode, 0xb8, 0xbf))
        return encoding->opcode_end + (encoding->is_64_bit ? 8 : immediate);
    if (is_between(opcode, 0x88, 0x8b) || opcode == 0x8d || opcode == 0x63 ||
        ((opcode == 0xd1 || opcode == 0xd3) && is_shift) || (opcode == 0xff && encoding->reg < 2))
        return encoding->operand_end;
    if (opcode == 0x6b || (opcode == 0xc1 && is_shift) || (opcode == 0xc6 && encoding->reg == 0))
        return encoding->operand_end + 1;
    if (opcode == 0x69 || (opcode == 0xc7 && encoding->reg == 0))
        return encoding->operand_end + immediate;
    return 0;
}

static size_t length_after_0f(const struct encoding *encoding)
{
    const unsigned opcode = encoding->opcode;

    if (is_between(opcode, 0x70, 0x73) || opcode == 0xc2 || opcode == 0xc6)
        return encoding->operand_end + 1;
    if (is_between(opcode, 0x10, 0x18) || opcode == 0x1f || is_between(opcode, 0x28, 0x2d) ||
        is_between(opcode, 0x50, 0x76) || is_between(opcode, 0x7c, 0x7f) || opcode == 0xaf ||
        is_between(opcode, 0xb6, 0xb7) || is_between(opcode, 0xbe, 0xbf) ||
        is_between(opcode, 0xd0, 0xfe))
        return encoding->operand_end;
    return 0;
}

static size_t length_if_flags_are_unused(const struct encoding *encoding)
{
    switch (encoding->map) {
    case MAP_PRIMARY:
        return primary_length(encoding);
    case MAP_0F:
        return length_after_0f(encoding);
    case MAP_0F38:
        return encoding->opcode < 0xc0 ? encoding->operand_end : 0;
    default:
        return encoding->opcode < 0x60 ? encoding->operand_end + 1 : 0;
    }
}

/* The length of a direct jump or call, with the distance that it adds, or 0 for anything else. */
static size_t length_of_jump(const uint8_t *code, int32_t *distance)
{
    enum { CALL = 0xe8, JUMP = 0xe9, SHORT_JUMP = 0xeb };

    if (code[0] == SHORT_JUMP) {
        *distance = code[1] - (code[1] & 0x80) * 2;
        return 2;
    }
    if (code[0] != CALL && code[0] != JUMP)
        return 0;
    __builtin_memcpy(distance, code + 1, sizeof *distance);
    return 1 + sizeof *distance;
}

bool flags_are_dead_at(const uint8_t *code, size_t length, size_t at)
{
    enum { MOST_INSTRUCTIONS = 24 };

    for (int i = 0; i < MOST_INSTRUCTIONS && at < length && length - at >= MAX_INSTRUCTION_BYTES;
         i++) {
        const struct encoding encoding = encoding_read(code + at, MAX_INSTRUCTION_BYTES);
        int32_t distance = 0;
        const size_t step =
            length_of_jump(code + at, &distance) + length_if_flags_are_unused(&encoding);

        if (sets_all_flags(&encoding))
            return true;
        if (step == 0)
            break;
        at += step + (size_t)distance;
    }
    return false;
}
