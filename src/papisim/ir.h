/* SPDX-License-Identifier: GPL-2.0-or-later
 * Short ways to write Valgrind's IR, which must be flat: each operand is a temporary or a constant.
 */
#ifndef PAPISIM_IR_H
#define PAPISIM_IR_H

#include "tool.h"

typedef void ir_helper(void);

static inline IRExpr *ir_word(ULong value)
{
    return IRExpr_Const(IRConst_U64(value));
}

static inline bool ir_is_word(const IRExpr *atom, ULong value)
{
    return atom->tag == Iex_Const && atom->Iex.Const.con->Ico.U64 == value;
}

static inline IRExpr *ir_temporary(IRSB *block, IRExpr *value)
{
    const IRTemp temporary = newIRTemp(block->tyenv, typeOfIRExpr(block->tyenv, value));

    addStmtToIRSB(block, IRStmt_WrTmp(temporary, value));
    return IRExpr_RdTmp(temporary);
}

static inline IRExpr *ir_unary(IRSB *block, IROp operation, IRExpr *operand)
{
    return ir_temporary(block, IRExpr_Unop(operation, operand));
}

static inline IRExpr *ir_binary(IRSB *block, IROp operation, IRExpr *left, IRExpr *right)
{
    return ir_temporary(block, IRExpr_Binop(operation, left, right));
}

static inline IRExpr *ir_load_word(IRSB *block, const void *variable)
{
    return ir_temporary(block, IRExpr_Load(Iend_LE, Ity_I64, ir_word((Addr)variable)));
}

static inline IRDirty *ir_call(IRSB *block, ir_helper *helper, IRExpr **arguments)
{
    IRDirty *call = unsafeIRDirty_0_N(0, SIM_TOOL_NAME, (void *)helper, arguments);

    addStmtToIRSB(block, IRStmt_Dirty(call));
    return call;
}

/* Says which of the program's registers the call reads or writes. */
static inline void ir_declare(IRDirty *call, IREffect effect, Int offset, Int bytes)
{
    call->fxState[call->nFxState++] = (__typeof__(call->fxState[0])){
        .fx = effect, .offset = (UShort)offset, .size = (UShort)bytes};
}

/* Whether it computes a temporary in a way that may raise a signal: by a load or a division. */
static inline bool ir_may_fault(const IRStmt *statement)
{
    if (statement->tag != Ist_WrTmp)
        return false;

    const IRExpr *value = statement->Ist.WrTmp.data;
    const IROp operation = value->tag == Iex_Binop ? value->Iex.Binop.op : Iop_INVALID;

    return value->tag == Iex_Load || operation == Iop_DivModU64to32 ||
           operation == Iop_DivModS64to32 || operation == Iop_DivModU128to64 ||
           operation == Iop_DivModS128to64;
}

static inline void ir_copy(IRSB *out, const IRSB *in, Int first, Int end)
{
    for (Int i = first; i < end; i++)
        addStmtToIRSB(out, in->stmts[i]);
}

/* The index of the next instruction's mark from `index` on, or the number of statements. */
static inline Int ir_next_mark(const IRSB *block, Int index)
{
    while (index < block->stmts_used && block->stmts[index]->tag != Ist_IMark)
        index++;
    return index;
}

#endif
