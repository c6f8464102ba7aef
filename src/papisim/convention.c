/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "convention.h"

struct core no_core;
struct core *advanced_core = &no_core;

void emit_moment(struct code *code, UInt xmm, struct operand home, Int delay)
{
    const union {
        moment value;
        ULong bits;
    } constant = {delay};

    if (delay >= SMALL_NUMBERS) {
        emit_set(code, VALUE, constant.bits);
        emit(code, MOVQ_TO_SSE, CONSTANT_XMM, in_register(VALUE));
        emit_arithmetic(code, ADDSD, xmm, home, in_register(CONSTANT_XMM));
    } else if (delay > 0) {
        emit_arithmetic(code, ADDSD, xmm, home, IN_CORE_ARRAY(numbers, delay));
    } else if (home.in_memory || home.base != xmm) {
        emit(code, home.in_memory ? MOVSD : MOVAPS, xmm, home);
    }
}

static void emit_for_each(struct code *code, struct live_registers live, enum opcode for_xmm,
                          enum opcode for_address)
{
    for (UInt i = 0; i < XMM_COUNT; i++) {
        if (live.xmms >> i & 1)
            emit(code, for_xmm, i, IN_CORE_ARRAY(saved_xmms, i));
    }
    for (UInt i = 0; i < ADDRESS_ARGUMENTS; i++) {
        if (live.addresses >> i & 1)
            emit(code, for_address, address_registers[i], IN_CORE_ARRAY(saved_addresses, i));
    }
}

void emit_start_of_call(struct code *code, struct live_registers live)
{
    emit_for_each(code, live, STORE_SD, STORE_64);
}

void emit_end_of_call(struct code *code, Addr function, struct live_registers live)
{
    emit(code, MOV_64, RDI, in_register(CORE));
    emit_call(code, function);
    emit(code, MOV_64, LINE, in_register(RAX));
    emit_load_rax(code, &advanced_core);
    emit_for_each(code, live, MOVSD, MOV_64);
}
