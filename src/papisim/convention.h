/* SPDX-License-Identifier: GPL-2.0-or-later
 * The registers of generated code, and how it calls functions. */
#ifndef PAPISIM_CONVENTION_H
#define PAPISIM_CONVENTION_H

#include "assembler.h"
#include "core_state.h"

#define CORE RAX
#define GUEST RBP /* As in Valgrind's code, which calls ours. */
#define POSITION R8
#define LINE RCX /* A line_offset. These two say where the latest access was. */
#define WORD R9
#define VALUE R10 /* These two serve for a few instructions each, as do LINE and WORD at first. */
#define INDEX R11

/* The arguments stay where they come. */
static const enum host_register address_registers[ADDRESS_ARGUMENTS] = {RDI, RSI, RDX};

enum { WORK_XMM, CONSTANT_XMM, DIVIDER_XMM, PENALTY_XMM, DISPATCH_XMM, XMM_COUNT = 16 };

#define IN_LINE(member) indexed(at(CORE, offsetof(struct line, member)), LINE, 0)
#define IN_CORE(member) at(CORE, offsetof(struct core, member))
#define IN_CORE_ARRAY(member, index) \
    at(CORE, offsetof(struct core, member) + (SizeT)(index) * sizeof((struct core *)0)->member[0])

/* The core that generated code advances, or `no_core` while it is to advance none. No run finds its
 * mark there, so only a run that must fetch has to test for it. */
extern struct core *advanced_core, no_core;

/* Gives the register the moment in `home`, and so many ticks more. */
void emit_moment(struct code *code, UInt xmm, struct operand home, Int delay);

/* A bit for each. */
struct live_registers {
    UInt xmms, addresses;
};

/* The function's arguments are set between these two, but for the first, which is the core. LINE
 * gets the result, and all other registers but the live ones are lost. */
void emit_start_of_call(struct code *code, struct live_registers live);
void emit_end_of_call(struct code *code, Addr function, struct live_registers live);

#endif
