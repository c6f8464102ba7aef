/* SPDX-License-Identifier: GPL-2.0-or-later
 * Valgrind computes a scalar `double` in a whole vector, and takes six instructions to load one. In
 * a loop with no other use of vectors, this keeps the low lanes apart. Elsewhere that would not
 * pay: a load of a whole register stalls after a store to one lane. */
#include "guest.h"
#include "rewrites.h"

/* In Valgrind's core. It turns the statements whose results nothing uses into no-ops. */
extern void do_deadcode_BB(IRSB *block);

/* A temporary of the old block, as temporaries of the new one. */
struct lanes {
    IRExpr *low;  /* A `double`. NULL if the temporary has no such form. */
    IRExpr *high; /* Its bits. NULL unless the temporary is a vector. */
};

struct splitter {
    IRSB *out;
    struct lanes *temporaries;
    IRExpr *high_lanes[YMM_COUNT]; /* What each register has there, if that is known. */
};

static struct lanes lanes_of(const struct splitter *splitter, const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp ? splitter->temporaries[atom->Iex.RdTmp.tmp] : (struct lanes){0};
}

static struct lanes split_get(struct splitter *splitter, Int offset, IRType type)
{
    if (!is_low_lane(offset) || (type != Ity_V128 && type != Ity_I64))
        return (struct lanes){0};

    IRExpr **high = &splitter->high_lanes[xmm_number_at(offset)];

    if (!*high)
        *high = ir_temporary(splitter->out, IRExpr_Get(offset + (Int)sizeof(double), Ity_I64));
    return (struct lanes){ir_temporary(splitter->out, IRExpr_Get(offset, Ity_F64)),
                          type == Ity_V128 ? *high : NULL};
}

static IROp scalar_form_of(IROp operation)
{
    switch (operation) {
    case Iop_Add64F0x2:
        return Iop_AddF64;
    case Iop_Sub64F0x2:
        return Iop_SubF64;
    case Iop_Mul64F0x2:
        return Iop_MulF64;
    case Iop_Div64F0x2:
        return Iop_DivF64;
    default:
        return Iop_INVALID;
    }
}

static struct lanes split_operation(struct splitter *splitter, const IRExpr *value)
{
    const IROp scalar_form = scalar_form_of(value->Iex.Binop.op);
    const struct lanes left = lanes_of(splitter, value->Iex.Binop.arg1);
    const struct lanes right = lanes_of(splitter, value->Iex.Binop.arg2);

    if (value->Iex.Binop.op == Iop_64HLtoV128)
        return (struct lanes){right.low, value->Iex.Binop.arg1};
    if (scalar_form == Iop_INVALID || !left.low || !right.low)
        return (struct lanes){0};

    /* Valgrind ignores this rounding mode, as it does for vectors. */
    IRExpr *result =
        IRExpr_Triop(scalar_form, IRExpr_Const(IRConst_U32(Irrm_NEAREST)), left.low, right.low);

    return (struct lanes){ir_temporary(splitter->out, result), left.high};
}

static bool is_load(const IRExpr *value, IRType type)
{
    return value->tag == Iex_Load && value->Iex.Load.ty == type;
}

static struct lanes split_value(struct splitter *splitter, const IRExpr *value)
{
    if (value->tag == Iex_RdTmp)
        return lanes_of(splitter, value);
    if (value->tag == Iex_Get)
        return split_get(splitter, value->Iex.Get.offset, value->Iex.Get.ty);
    if (is_load(value, Ity_I64))
        return (struct lanes){
            ir_temporary(splitter->out, IRExpr_Load(Iend_LE, Ity_F64, value->Iex.Load.addr)), NULL};
    if (value->tag == Iex_Binop)
        return split_operation(splitter, value);
    if (value->tag == Iex_Unop && value->Iex.Unop.op == Iop_V128to64)
        return (struct lanes){lanes_of(splitter, value->Iex.Unop.arg).low, NULL};
    return (struct lanes){0};
}

static void split_put(struct splitter *splitter, IRStmt *put)
{
    const Int offset = put->Ist.Put.offset;
    const Int number = xmm_number_at(offset);
    const struct lanes lanes = lanes_of(splitter, put->Ist.Put.data);

    if (!is_low_lane(offset) || !lanes.low) {
        addStmtToIRSB(splitter->out, put);
        if (number >= 0)
            splitter->high_lanes[number] = NULL;
        return;
    }

    IRExpr **high = &splitter->high_lanes[number];

    addStmtToIRSB(splitter->out, IRStmt_Put(offset, lanes.low));
    if (lanes.high && !(*high && eqIRAtom(*high, lanes.high)))
        addStmtToIRSB(splitter->out, IRStmt_Put(offset + (Int)sizeof(double), *high = lanes.high));
}

/* Every computation stays, with its scalar form after it. */
static void split_statement(struct splitter *splitter, IRStmt *statement)
{
    if (statement->tag == Ist_Put) {
        split_put(splitter, statement);
        return;
    }
    if (statement->tag == Ist_Store) {
        const struct lanes lanes = lanes_of(splitter, statement->Ist.Store.data);

        if (lanes.low && !lanes.high)
            statement = IRStmt_Store(Iend_LE, statement->Ist.Store.addr, lanes.low);
    }
    addStmtToIRSB(splitter->out, statement);
    if (statement->tag == Ist_WrTmp)
        splitter->temporaries[statement->Ist.WrTmp.tmp] =
            split_value(splitter, statement->Ist.WrTmp.data);
}

static bool is_load_into(const IRStmt *statement, IRType type)
{
    return statement->tag == Ist_WrTmp && is_load(statement->Ist.WrTmp.data, type);
}

static Int count_faults(const IRSB *block)
{
    Int count = 0;

    for (Int i = 0; i < block->stmts_used; i++)
        count += ir_may_fault(block->stmts[i]);
    return count;
}

/* False if a vector is still in use, a helper may use one, or a value would be loaded twice. */
static bool is_all_scalar(const IRSB *block)
{
    for (Int i = 1; i < block->stmts_used; i++) {
        const IRStmt *statement = block->stmts[i];
        const IRType type = statement->tag == Ist_WrTmp
                                ? typeOfIRTemp(block->tyenv, statement->Ist.WrTmp.tmp)
                                : Ity_INVALID;

        if (type == Ity_V128 || type == Ity_V256)
            return false;
        if (statement->tag == Ist_Dirty && statement->Ist.Dirty.details->nFxState > 0)
            return false;
        if (is_load_into(block->stmts[i - 1], Ity_I64) && is_load_into(statement, Ity_F64))
            return false;
    }
    return true;
}

static bool is_loop(const IRSB *block, Addr start)
{
    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *exit = block->stmts[i];

        if (exit->tag == Ist_Exit && exit->Ist.Exit.jk == Ijk_Boring &&
            exit->Ist.Exit.dst->Ico.U64 == start)
            return true;
    }
    return ir_is_word(block->next, start);
}

IRSB *keep_scalars_apart(IRSB *block, Addr start)
{
    if (!is_loop(block, start))
        return block;

    struct splitter splitter = {.out = deepCopyIRSBExceptStmts(block),
                                .temporaries =
                                    ALLOCATE(struct lanes, (SizeT)block->tyenv->types_used + 1)};

    for (Int i = 0; i < block->stmts_used; i++)
        split_statement(&splitter, block->stmts[i]);
    VG_(free)(splitter.temporaries);
    do_deadcode_BB(splitter.out);
    /* A load may fault although its value has no use. */
    return is_all_scalar(splitter.out) && count_faults(splitter.out) == count_faults(block)
               ? splitter.out
               : block;
}
