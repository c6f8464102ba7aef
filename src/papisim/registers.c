/* SPDX-License-Identifier: GPL-2.0-or-later
 * The program's registers live in memory, so how they are written decides much of its speed. */
#include "flags.h"
#include "guest.h"
#include "host.h"
#include "rewrites.h"

#include <pub_tool_aspacemgr.h>
#include <pub_tool_vki.h>

/* The latest value of the low half of each vector register, if a temporary holds it. */
struct vectors {
    IRExpr *values[YMM_COUNT];
    Int clearing; /* Where in the new block the current instruction has cleared one, or -1. */
};

/* NULL if the offset is not in the low half of a vector register. */
static IRExpr **value_at(struct vectors *vectors, Int offset)
{
    const Int number = xmm_number_at(offset);

    return number < 0 ? NULL : &vectors->values[number];
}

static bool is_zero_vector(const IRExpr *value)
{
    return value && value->tag == Iex_Const && value->Iex.Const.con->Ico.V128 == 0;
}

/* Valgrind's code for the operations that widen with zeroes goes through the stack. */
static IRExpr *widen(IRSB *out, IRExpr *scalar)
{
    if (typeOfIRExpr(out->tyenv, scalar) == Ity_I32)
        scalar = ir_unary(out, Iop_32Uto64, scalar);
    return IRExpr_Binop(Iop_64HLtoV128, ir_word(0), scalar);
}

/* A scalar load clears its register and then writes the low lane. The host can't forward two
 * stores to the load that follows, and stalls. */
static IRStmt *rewrite_put(IRSB *out, struct vectors *vectors, IRStmt *put)
{
    const Int offset = put->Ist.Put.offset;
    const IRType type = typeOfIRExpr(out->tyenv, put->Ist.Put.data);
    IRExpr **value = value_at(vectors, offset);

    if (!value)
        return put;
    if (vectors->clearing >= 0 && out->stmts[vectors->clearing]->Ist.Put.offset == offset &&
        is_zero_vector(*value) && (type == Ity_I64 || type == Ity_I32)) {
        out->stmts[vectors->clearing] = IRStmt_NoOp();
        vectors->clearing = -1;
        return IRStmt_Put(offset, *value = ir_temporary(out, widen(out, put->Ist.Put.data)));
    }
    *value = type == Ity_V128 ? put->Ist.Put.data : NULL;
    vectors->clearing = is_zero_vector(*value) ? out->stmts_used : -1;
    return put;
}

static IRExpr *rewrite_value(IRSB *out, struct vectors *vectors, IRExpr *data)
{
    if (data->tag == Iex_Unop &&
        (data->Iex.Unop.op == Iop_64UtoV128 || data->Iex.Unop.op == Iop_32UtoV128))
        return widen(out, data->Iex.Unop.arg);
    if (data->tag != Iex_Get || !is_low_lane(data->Iex.Get.offset))
        return data;

    IRExpr **value = value_at(vectors, data->Iex.Get.offset);

    if (value && *value && data->Iex.Get.ty == Ity_V128)
        return *value;
    if (value && *value && data->Iex.Get.ty == Ity_I64)
        return IRExpr_Unop(Iop_V128to64, *value);
    return data;
}

IRSB *keep_vectors_in_registers(IRSB *block)
{
    IRSB *out = deepCopyIRSBExceptStmts(block);
    struct vectors vectors = {.clearing = -1};

    for (Int i = 0; i < block->stmts_used; i++) {
        IRStmt *statement = block->stmts[i];

        if (statement->tag == Ist_Put)
            statement = rewrite_put(out, &vectors, statement);
        else if (statement->tag == Ist_WrTmp)
            statement->Ist.WrTmp.data = rewrite_value(out, &vectors, statement->Ist.WrTmp.data);
        else if (statement->tag == Ist_Dirty)
            vectors = (struct vectors){.clearing = -1};
        else if (statement->tag == Ist_IMark)
            vectors.clearing = -1;
        addStmtToIRSB(out, statement);
    }
    return out;
}

/* Going backwards through a block: the bytes of the registers that nothing reads before they are
 * written again. */
struct liveness {
    bool is_dead[sizeof(struct guest)];
    const NSegment *code; /* The block's mapping, if the program can't write to it. */
};

static void set_dead(struct liveness *liveness, Int offset, Int bytes, bool is_dead)
{
    VG_(memset)(&liveness->is_dead[offset], is_dead, (SizeT)bytes);
}

static bool is_dead(const struct liveness *liveness, Int offset, Int bytes)
{
    for (Int i = offset; i < offset + bytes; i++) {
        if (!liveness->is_dead[i])
            return false;
    }
    return true;
}

static bool needs_flags(const struct liveness *liveness, Addr address)
{
    const NSegment *code = liveness->code;

    if (!code || address < code->start || address > code->end)
        return true;
    /* The pages after this one may lie beyond the end of the file. */
    return !flags_are_dead_at((const uint8_t *)code->start, VG_PGROUNDUP(address + 1) - code->start,
                              address - code->start);
}

/* The program may go on at `address`, after a jump or after a handler has mended a fault. */
static void may_go_on_at(struct liveness *liveness, Addr address, bool needs_rip)
{
    const bool flags_stay_dead =
        is_dead(liveness, FLAGS_OFFSET, FLAGS_BYTES) && !needs_flags(liveness, address);
    const bool rip_stays_dead = is_dead(liveness, REGISTER_OFFSET(RIP), sizeof(Addr)) && !needs_rip;

    set_dead(liveness, 0, sizeof liveness->is_dead, false);
    set_dead(liveness, FLAGS_OFFSET, FLAGS_BYTES, flags_stay_dead);
    set_dead(liveness, REGISTER_OFFSET(RIP), sizeof(Addr), rip_stays_dead);
}

/* Whether anything may look at all the registers here. A handler of a fault may. */
static bool shows_registers(const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_AbiHint:
    case Ist_PutI:
        return false;
    case Ist_IMark: /* The model reads the registers of a prefetch's address. */
        return decode_marked(statement).prefetches;
    case Ist_WrTmp:
        return statement->Ist.WrTmp.data->tag == Iex_GetI || ir_may_fault(statement);
    default:
        return true;
    }
}

static Addr instruction_of(const IRSB *block, Int index)
{
    while (index >= 0 && block->stmts[index]->tag != Ist_IMark)
        index--;
    return index < 0 ? 0 : block->stmts[index]->Ist.IMark.addr;
}

static void visit(struct liveness *liveness, IRSB *block, Int index)
{
    const IRStmt *statement = block->stmts[index];

    if (statement->tag == Ist_Put) {
        const Int offset = statement->Ist.Put.offset;
        const Int bytes = sizeofIRType(typeOfIRExpr(block->tyenv, statement->Ist.Put.data));

        if (is_dead(liveness, offset, bytes))
            block->stmts[index] = IRStmt_NoOp();
        set_dead(liveness, offset, bytes, true);
    } else if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Get) {
        const IRExpr *get = statement->Ist.WrTmp.data;

        set_dead(liveness, get->Iex.Get.offset, sizeofIRType(get->Iex.Get.ty), false);
    } else if (statement->tag == Ist_Exit) {
        may_go_on_at(liveness, statement->Ist.Exit.dst->Ico.U64, false);
    } else if (shows_registers(statement)) {
        may_go_on_at(liveness, instruction_of(block, index), true);
    }
}

static bool is_in_flags(Int offset)
{
    return offset >= FLAGS_OFFSET && offset < FLAGS_OFFSET + FLAGS_BYTES;
}

static bool reads_flags(const IRStmt *statement)
{
    return statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Get &&
           is_in_flags(statement->Ist.WrTmp.data->Iex.Get.offset);
}

/* Where a block ends in a branch back to code that needs no flags, that branch becomes its exit,
 * and the flags are written only after it. */
static void write_flags_after_loop(const struct liveness *liveness, IRSB *block)
{
    const Int last = block->stmts_used - 1;
    const IRStmt *exit = block->stmts[last];

    if (exit->tag != Ist_Exit || exit->Ist.Exit.jk != Ijk_Boring)
        return;

    const Addr branch = instruction_of(block, last);
    const Addr targets[] = {exit->Ist.Exit.dst->Ico.U64, block->next->Iex.Const.con->Ico.U64};
    const bool is_inverted = targets[1] <= branch;

    if (targets[is_inverted] > branch || targets[!is_inverted] <= branch ||
        needs_flags(liveness, targets[is_inverted]))
        return;
    if (is_inverted) {
        block->stmts_used--;

        IRExpr *stays = ir_unary(block, Iop_Not1, exit->Ist.Exit.guard);

        addStmtToIRSB(block,
                      IRStmt_Exit(stays, Ijk_Boring, IRConst_U64(targets[1]), block->offsIP));
        block->next = ir_word(targets[0]);
    }
    for (Int i = last - 1; i >= 0; i--) {
        IRStmt *statement = block->stmts[i];

        if (statement->tag == Ist_Put && is_in_flags(statement->Ist.Put.offset)) {
            block->stmts[i] = IRStmt_NoOp();
            addStmtToIRSB(block, statement);
        } else if (statement->tag != Ist_Put &&
                   (shows_registers(statement) || reads_flags(statement))) {
            break;
        }
    }
}

void drop_overwritten_puts(IRSB *block, Addr start)
{
    const NSegment *code = VG_(am_find_nsegment)(start);
    const bool is_fixed = code && code->kind == SkFileC && code->hasR && !code->hasW;
    const bool has_known_next = block->next->tag == Iex_Const &&
                                (block->jumpkind == Ijk_Boring || block->jumpkind == Ijk_Call);
    struct liveness liveness = {.code = is_fixed ? code : NULL};

    set_dead(&liveness, 0, sizeof liveness.is_dead, true);
    may_go_on_at(&liveness, has_known_next ? block->next->Iex.Const.con->Ico.U64 : 0, false);
    for (Int i = block->stmts_used - 1; i >= 0; i--)
        visit(&liveness, block, i);
    if (has_known_next && block->jumpkind == Ijk_Boring)
        write_flags_after_loop(&liveness, block);
}

/* Valgrind computes a temporary with two uses where it stands, and makes no code for a hint. */
static void emit_two_idle_uses(IRSB *out, IRTemp temporary)
{
    IRExpr *both = mkIRExprCCall(Ity_I64, 0, SIM_TOOL_NAME, (void *)emit_two_idle_uses,
                                 mkIRExprVec_2(IRExpr_RdTmp(temporary), IRExpr_RdTmp(temporary)));

    addStmtToIRSB(out, IRStmt_AbiHint(ir_temporary(out, both), 0, ir_word(0)));
}

IRSB *keep_faults_in_place(IRSB *block)
{
    IRSB *out = deepCopyIRSBExceptStmts(block);
    bool has_helper = false; /* Which does the loads itself. */

    for (Int i = 0; i < block->stmts_used; i++) {
        IRStmt *statement = block->stmts[i];

        addStmtToIRSB(out, statement);
        if (statement->tag == Ist_IMark)
            has_helper = host.has_fma && decode_marked(statement).is_fma3;
        else if (ir_may_fault(statement) && !has_helper)
            emit_two_idle_uses(out, statement->Ist.WrTmp.tmp);
    }
    return out;
}
