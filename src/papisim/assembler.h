/* SPDX-License-Identifier: GPL-2.0-or-later
 * Writes the few x86-64 instructions that the model's code is made of. */
#ifndef PAPISIM_ASSEMBLER_H
#define PAPISIM_ASSEMBLER_H

#include "tool.h"

enum host_register { RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11 };

/* A register, integer or SSE, or the memory at base + (index << shift) + displacement. */
struct operand {
    bool in_memory, has_index;
    UInt base, index, shift;
    Int displacement;
};

static inline struct operand in_register(UInt number)
{
    return (struct operand){.base = number};
}

static inline struct operand at(enum host_register base, SizeT displacement)
{
    return (struct operand){.in_memory = true, .base = base, .displacement = (Int)displacement};
}

static inline struct operand indexed(struct operand memory, enum host_register index, UInt shift)
{
    memory.has_index = true;
    memory.index = index;
    memory.shift = shift;
    return memory;
}

enum { WITH_0F = 0x100, WIDE = 0x200, WITH_F2 = 0x400, WITH_F3 = 0x800, WITH_66 = 0x1000 };

/* Instructions with a ModRM byte. The register is the destination, but for stores. */
enum opcode {
    ADD_TO_64 = WIDE | 0x01,
    SUB_64 = WIDE | 0x2b,
    XOR_32 = 0x33,
    CMP_64 = WIDE | 0x3b,
    TEST_64 = WIDE | 0x85,
    STORE_8 = 0x88, /* Only from al, cl, dl and bl. */
    STORE_32 = 0x89,
    STORE_64 = WIDE | 0x89,
    MOV_32 = 0x8b,
    MOV_64 = WIDE | 0x8b,
    LEA_64 = WIDE | 0x8d,
    MOVZX_8 = WITH_0F | 0xb6,
    TZCNT_64 = WITH_F3 | WIDE | WITH_0F | 0xbc, /* Older CPUs run it as bsf. */
    MOVAPS = WITH_0F | 0x28,
    MOVSD = WITH_F2 | WITH_0F | 0x10,
    STORE_SD = WITH_F2 | WITH_0F | 0x11,
    ADDSD = WITH_F2 | WITH_0F | 0x58,
    SUBSD = WITH_F2 | WITH_0F | 0x5c,
    MAXSD = WITH_F2 | WITH_0F | 0x5f,
    UCOMISD = WITH_66 | WITH_0F | 0x2e,
    MOVQ_TO_SSE = WITH_66 | WIDE | WITH_0F | 0x6e
};

/* Instructions whose one operand is changed by a constant. */
enum constant_opcode {
    ADD_CONSTANT_64,
    AND_CONSTANT_32,
    XOR_CONSTANT_32,
    CMP_CONSTANT_64,
    TEST_CONSTANT_64,
    SHR_CONSTANT_32,
    BTS_CONSTANT_64,
    MOV_CONSTANT_8,
    MOV_CONSTANT_64
};

enum condition { IF_EQUAL = 4, IF_NOT_EQUAL = 5, IF_NOT_ABOVE = 6, IF_ABOVE = 7, ALWAYS = 16 };

enum { MAX_CODE_BYTES = 1 << 17 }; /* For the longest run, with each body of a loop. */

/* It can be moved anywhere. */
struct code {
    UInt size;
    UChar bytes[MAX_CODE_BYTES];
};

void emit(struct code *code, enum opcode opcode, UInt reg, struct operand operand);
/* destination = left OP right, for ADDSD and MAXSD. `right` must not be in `destination`. */
void emit_arithmetic(struct code *code, enum opcode opcode, UInt destination, struct operand left,
                     struct operand right);
void emit_constant(struct code *code, enum constant_opcode opcode, struct operand operand,
                   Int value);
void emit_multiply_32(struct code *code, enum host_register reg, UInt factor);
void emit_set(struct code *code, enum host_register reg, ULong value);
void emit_load_rax(struct code *code, const void *variable);

/* Aligns the stack for a function that generated code calls. */
void emit_call(struct code *code, Addr function);
void emit_tail_call(struct code *code, Addr function);
void emit_return(struct code *code);

/* Gives the offset of the next instruction, which also names the jump for aim_jump(). */
UInt emit_jump(struct code *code, enum condition condition);
void aim_jump(struct code *code, UInt jump, UInt target);

#endif
