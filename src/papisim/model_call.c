/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "model_call.h"

/* Stores are what the host has least time for, so the last few addresses go as arguments. */
void model_call_prepare(IRSB *out, IRExpr *target)
{
    dataflow.argument_count = 0;
    for (Int i = dataflow.access_count - 1; i >= 0; i--) {
        const struct access *access = &dataflow.accesses[i];

        if (access->put && dataflow.argument_count < ADDRESS_ARGUMENTS) {
            out->stmts[access->put] = IRStmt_NoOp();
            dataflow.arguments[dataflow.argument_count++] = access->address;
        }
    }
    if (target)
        addStmtToIRSB(out, IRStmt_Put(GUEST_OFFSET(target), target));
}

static bool is_comparison(const IRExpr *value)
{
    if (value->tag != Iex_Binop)
        return false;

    const IROp operation = value->Iex.Binop.op;

    return operation == Iop_CmpEQ32 || operation == Iop_CmpEQ64 || operation == Iop_CmpNE32 ||
           operation == Iop_CmpNE64 || (operation >= Iop_CmpLT32S && operation <= Iop_CmpLE64U);
}

/* Valgrind keeps a condition with two uses in a register. Comparing twice is shorter. */
static IRExpr *copy_of_condition(IRSB *out, IRExpr *atom)
{
    IRExpr *value = NULL;

    for (Int i = out->stmts_used - 1; i >= 0 && atom->tag == Iex_RdTmp && !value; i--) {
        if (out->stmts[i]->tag == Ist_WrTmp && out->stmts[i]->Ist.WrTmp.tmp == atom->Iex.RdTmp.tmp)
            value = out->stmts[i]->Ist.WrTmp.data;
    }
    if (!value)
        return atom;
    if (value->tag == Iex_RdTmp)
        return copy_of_condition(out, value);
    if (is_comparison(value))
        return ir_temporary(out, deepCopyIRExpr(value));
    if (value->tag == Iex_Unop &&
        (value->Iex.Unop.op == Iop_Not1 || value->Iex.Unop.op == Iop_64to1 ||
         value->Iex.Unop.op == Iop_1Uto64))
        return ir_unary(out, value->Iex.Unop.op, copy_of_condition(out, value->Iex.Unop.arg));
    return atom;
}

void model_call_emit(IRSB *out, const UChar *function, const IRStmt *exit)
{
    IRExpr *guard = exit ? copy_of_condition(out, exit->Ist.Exit.guard) : NULL;
    IRExpr **arguments = LibVEX_Alloc((ADDRESS_ARGUMENTS + 1) * sizeof(IRExpr *));

    for (Int i = 0; i < dataflow.argument_count; i++)
        arguments[i] = dataflow.arguments[i];
    arguments[dataflow.argument_count] = NULL;

    IRDirty *call = ir_call(out, (ir_helper *)function, arguments);

    if (guard)
        call->guard = guard;
}
