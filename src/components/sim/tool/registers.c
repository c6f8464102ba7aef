/* SPDX-License-Identifier: GPL-2.0-or-later
 * The program's registers live in memory, so how they are written decides much of its speed. */
#include "faster.h"
#include "ir.h"

#include <libvex_guest_amd64.h>

static bool clears_vector(const IRStmt *statement)
{
    if (statement->tag != Ist_Put || statement->Ist.Put.data->tag != Iex_Const)
        return false;

    const IRConst *value = statement->Ist.Put.data->Iex.Const.con;

    return value->tag == Ico_V128 && value->Ico.V128 == 0;
}

/* The scalar widened with zeroes, or NULL if that can't be done. */
static IRExpr *widen(IRSB *out, IRExpr *scalar)
{
    switch (typeOfIRExpr(out->tyenv, scalar)) {
    case Ity_I64:
        return ir_unary(out, Iop_64UtoV128, scalar);
    case Ity_I32:
        return ir_unary(out, Iop_32UtoV128, scalar);
    default:
        return NULL;
    }
}

/* A scalar load clears its register and then writes the low lane. The host can't forward two
 * stores to the load that follows, and stalls. */
IRSB *write_vectors_whole(IRSB *block)
{
    IRSB *out = deepCopyIRSBExceptStmts(block);
    Int cleared = -1;

    for (Int i = 0; i < block->stmts_used; i++) {
        IRStmt *statement = block->stmts[i];

        if (statement->tag == Ist_Put && statement->Ist.Put.offset == cleared) {
            IRExpr *vector = widen(out, statement->Ist.Put.data);

            if (vector)
                statement = IRStmt_Put(cleared, vector);
        }
        if (clears_vector(statement))
            cleared = statement->Ist.Put.offset;
        else if (statement->tag != Ist_WrTmp)
            cleared = -1;
        addStmtToIRSB(out, statement);
    }
    return out;
}

static bool may_fault(const IRExpr *address)
{
    const Addr counters = (Addr)&pending;

    return address->tag != Iex_Const ||
           address->Iex.Const.con->Ico.U64 - counters >= sizeof pending;
}

/* Whether anything may look at all the registers here. A handler of a fault may, and may go on. */
static bool shows_registers(const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_IMark:
    case Ist_AbiHint:
    case Ist_Put:
    case Ist_PutI:
        return false;
    case Ist_Store:
        return may_fault(statement->Ist.Store.addr);
    case Ist_WrTmp: {
        const IRExpr *value = statement->Ist.WrTmp.data;

        return value->tag == Iex_GetI ||
               (value->tag == Iex_Load && may_fault(value->Iex.Load.addr));
    }
    default:
        return true;
    }
}

void drop_overwritten_puts(IRSB *block)
{
    bool is_overwritten[sizeof(VexGuestAMD64State)] = {false};

    VG_(memset)(&is_overwritten[block->offsIP], true, sizeof(Addr));
    for (Int i = block->stmts_used - 1; i >= 0; i--) {
        const IRStmt *statement = block->stmts[i];

        if (shows_registers(statement)) {
            VG_(memset)(is_overwritten, false, sizeof is_overwritten);
        } else if (statement->tag == Ist_Put) {
            bool *bytes = &is_overwritten[statement->Ist.Put.offset];
            const Int size = sizeofIRType(typeOfIRExpr(block->tyenv, statement->Ist.Put.data));
            bool is_needed = false;

            for (Int byte = 0; byte < size; byte++) {
                is_needed |= !bytes[byte];
                bytes[byte] = true;
            }
            if (!is_needed)
                block->stmts[i] = IRStmt_NoOp();
        } else if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Get) {
            const IRExpr *get = statement->Ist.WrTmp.data;

            VG_(memset)
            (&is_overwritten[get->Iex.Get.offset], false, (SizeT)sizeofIRType(get->Iex.Get.ty));
        }
    }
}
