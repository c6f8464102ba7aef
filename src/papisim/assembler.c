/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "assembler.h"

#include "host.h"

static void put(struct code *code, ULong value, UInt bytes)
{
    tl_assert(code->size + bytes <= MAX_CODE_BYTES);
    for (UInt i = 0; i < bytes; i++)
        code->bytes[code->size++] = (UChar)(value >> 8 * i);
}

static bool fits_a_byte(Int value)
{
    return value == (Char)value;
}

static void put_operand(struct code *code, UInt reg, struct operand operand)
{
    enum { HAS_SIB = 4, NO_INDEX = 4 };
    const UInt base = operand.base % 8;

    if (!operand.in_memory) {
        put(code, 0xc0 | reg % 8 << 3 | base, 1);
        return;
    }

    const bool has_sib = operand.has_index || base == RSP;
    const UInt mode = !operand.displacement && base != RBP ? 0
                      : fits_a_byte(operand.displacement)  ? 1
                                                           : 2;

    put(code, mode << 6 | reg % 8 << 3 | (has_sib ? HAS_SIB : base), 1);
    if (has_sib)
        put(code,
            operand.shift << 6 | (operand.has_index ? operand.index % 8 : NO_INDEX) << 3 | base, 1);
    put(code, (ULong)operand.displacement, mode * mode);
}

static void put_instruction(struct code *code, UInt opcode, UInt reg, struct operand operand)
{
    const UInt rex =
        (opcode & WIDE ? 8 : 0) | reg / 8 << 2 | operand.index / 8 << 1 | operand.base / 8;

    if (opcode & (WITH_F2 | WITH_F3 | WITH_66))
        put(code, opcode & WITH_F2 ? 0xf2 : opcode & WITH_F3 ? 0xf3 : 0x66, 1);
    if (rex)
        put(code, 0x40 | rex, 1);
    if (opcode & WITH_0F)
        put(code, 0x0f, 1);
    put(code, opcode, 1);
    put_operand(code, reg, operand);
}

void emit(struct code *code, enum opcode opcode, UInt reg, struct operand operand)
{
    put_instruction(code, opcode, reg, operand);
}

void emit_arithmetic(struct code *code, enum opcode opcode, UInt destination, struct operand left,
                     struct operand right)
{
    enum { THREE_BYTE_VEX = 0xc4, IN_MAP_0F = 1, AS_WITH_F2 = 3 };
    const UInt high_bits = destination / 8 << 2 | right.index / 8 << 1 | right.base / 8;

    if (left.in_memory || left.base == destination || !host.has_avx2) {
        if (left.in_memory || left.base != destination)
            emit(code, left.in_memory ? MOVSD : MOVAPS, destination, left);
        emit(code, opcode, destination, right);
        return;
    }
    put(code, THREE_BYTE_VEX, 1);
    put(code, (high_bits ^ 7) << 5 | IN_MAP_0F, 1);
    put(code, (left.base ^ 15) << 3 | AS_WITH_F2, 1);
    put(code, opcode, 1);
    put_operand(code, destination, right);
}

void emit_constant(struct code *code, enum constant_opcode opcode, struct operand operand,
                   Int value)
{
    enum { ARITHMETIC = 0x81, ARITHMETIC_WITH_A_BYTE = 0x83 };
    static const struct {
        UInt opcode, extension, bytes;
    } forms[] = {
        [ADD_CONSTANT_64] = {WIDE | ARITHMETIC, 0, 4},
        [AND_CONSTANT_32] = {ARITHMETIC, 4, 4},
        [XOR_CONSTANT_32] = {ARITHMETIC, 6, 4},
        [CMP_CONSTANT_64] = {WIDE | ARITHMETIC, 7, 4},
        [TEST_CONSTANT_64] = {WIDE | 0xf7, 0, 4},
        [SHR_CONSTANT_32] = {0xc1, 5, 1},
        [BTS_CONSTANT_64] = {WIDE | WITH_0F | 0xba, 5, 1},
        [MOV_CONSTANT_8] = {0xc6, 0, 1},
        [MOV_CONSTANT_64] = {WIDE | 0xc7, 0, 4},
    };
    const bool is_short = (UChar)forms[opcode].opcode == ARITHMETIC && fits_a_byte(value);

    put_instruction(code, forms[opcode].opcode | (is_short ? ARITHMETIC_WITH_A_BYTE : 0),
                    forms[opcode].extension, operand);
    put(code, (ULong)value, is_short ? 1 : forms[opcode].bytes);
}

void emit_multiply_32(struct code *code, enum host_register reg, UInt factor)
{
    put_instruction(code, 0x69, reg, in_register(reg));
    put(code, factor, 4);
}

void emit_set(struct code *code, enum host_register reg, ULong value)
{
    const bool is_wide = value >> 32;

    if (is_wide || reg >= R8)
        put(code, 0x40 | (is_wide ? 8 : 0) | reg / 8, 1);
    put(code, 0xb8 + reg % 8, 1);
    put(code, value, is_wide ? 8 : 4);
}

void emit_load_rax(struct code *code, const void *variable)
{
    put(code, 0xa148, 2);
    put(code, (Addr)variable, 8);
}

void emit_call(struct code *code, Addr function)
{
    emit_constant(code, ADD_CONSTANT_64, in_register(RSP), -(Int)sizeof(Addr));
    emit_set(code, RAX, function);
    put_instruction(code, 0xff, 2, in_register(RAX));
    emit_constant(code, ADD_CONSTANT_64, in_register(RSP), sizeof(Addr));
}

void emit_tail_call(struct code *code, Addr function)
{
    emit_set(code, RAX, function);
    put_instruction(code, 0xff, 4, in_register(RAX));
}

void emit_return(struct code *code)
{
    put(code, 0xc3, 1);
}

UInt emit_jump(struct code *code, enum condition condition)
{
    if (condition == ALWAYS)
        put(code, 0xe9, 1);
    else
        put(code, 0x800f | (UInt)condition << 8, 2);
    put(code, 0, 4);
    return code->size;
}

void aim_jump(struct code *code, UInt jump, UInt target)
{
    const UInt distance = target - jump;

    VG_(memcpy)(&code->bytes[jump - sizeof distance], &distance, sizeof distance);
}
