/* SPDX-License-Identifier: GPL-2.0-or-later
 * Valgrind does an FMA lane by lane, and in 3.19 in software. This runs the instruction itself.
 */
#include "guest.h"
#include "host.h"
#include "rewrites.h"

enum { FIRST_OPCODE = 0x96, LAST_OPCODE = 0xbf };

/* Valgrind's code writes a register in halves, and a load that spans two stores stalls. */
typedef double half __attribute__((vector_size(16), aligned(1), may_alias));

#define DEFINE_HELPER(name)                                                                     \
    static void name(UChar *state, UWord destination, UWord second, UWord third, UWord is_wide, \
                     UWord third_is_register)                                                   \
    {                                                                                           \
        half *result = (half *)(state + destination);                                           \
        const half *left = (const half *)(state + second);                                      \
        const half *right = (const half *)(third + (third_is_register ? (Addr)state : 0));      \
        half low = result[0];                                                                   \
        half high = {0, 0};                                                                     \
                                                                                                \
        __asm__(#name " %2, %1, %0" : "+x"(low) : "x"(left[0]), "m"(right[0]));                 \
        if (is_wide) {                                                                          \
            high = result[1];                                                                   \
            __asm__(#name " %2, %1, %0" : "+x"(high) : "x"(left[1]), "m"(right[1]));            \
        }                                                                                       \
        result[0] = low;                                                                        \
        result[1] = high;                                                                       \
    }

/* X(opcode, the mnemonic less its last letter) */
#define FORMS(X, row, order)            \
    X((row) + 0x6, vfmaddsub##order##p) \
    X((row) + 0x7, vfmsubadd##order##p) \
    X((row) + 0x8, vfmadd##order##p)    \
    X((row) + 0x9, vfmadd##order##s)    \
    X((row) + 0xa, vfmsub##order##p)    \
    X((row) + 0xb, vfmsub##order##s)    \
    X((row) + 0xc, vfnmadd##order##p)   \
    X((row) + 0xd, vfnmadd##order##s)   \
    X((row) + 0xe, vfnmsub##order##p)   \
    X((row) + 0xf, vfnmsub##order##s)
#define ALL_FORMS(X) FORMS(X, 0x90, 132) FORMS(X, 0xa0, 213) FORMS(X, 0xb0, 231)

#define DEFINE_HELPERS(opcode, stem) DEFINE_HELPER(stem##s) DEFINE_HELPER(stem##d)
#define LIST_HELPERS(opcode, stem) \
    [(opcode)-FIRST_OPCODE] = {(ir_helper *)stem##s, (ir_helper *)stem##d},

ALL_FORMS(DEFINE_HELPERS)

static ir_helper *const helpers[LAST_OPCODE - FIRST_OPCODE + 1][2] = {ALL_FORMS(LIST_HELPERS)};

static bool writes_register(const IRStmt *statement, UInt number)
{
    return statement->tag == Ist_Put && statement->Ist.Put.offset >= ymm_offset(number) &&
           statement->Ist.Put.offset < ymm_offset(number + 1);
}

/* Where the statements from `first` to `end` put the temporary in the register, or -1. */
static Int place_in_register(const IRSB *block, Int first, Int end, IRTemp temporary, UInt number)
{
    for (Int i = first; i < end; i++) {
        const IRStmt *put = block->stmts[i];

        if (writes_register(put, number) && put->Ist.Put.data->tag == Iex_RdTmp &&
            put->Ist.Put.data->Iex.RdTmp.tmp == temporary)
            return put->Ist.Put.offset;
    }
    return -1;
}

static IRExpr *first_load_address(const IRSB *block, Int first, Int end)
{
    for (Int i = first; i < end; i++) {
        const IRStmt *statement = block->stmts[i];

        if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Load)
            return statement->Ist.WrTmp.data->Iex.Load.addr;
    }
    return NULL;
}

/* The place of the result lane that the statement computes, or -1 if it computes none. */
static Int lane_computed_by(const IRSB *block, Int index, Int end, UInt destination)
{
    const IRStmt *statement = block->stmts[index];

    if (statement->tag != Ist_WrTmp)
        return -1;
    return place_in_register(block, index, end, statement->Ist.WrTmp.tmp, destination);
}

static UInt destination_of(const struct instruction *fma)
{
    return fma->encoding.reg_high + fma->encoding.reg;
}

static void emit_call(IRSB *out, const struct instruction *fma, IRExpr *address)
{
    const struct encoding *encoding = &fma->encoding;
    const bool is_scalar = fma->fp_shape == SIM_SP_SCALARS || fma->fp_shape == SIM_DP_SCALARS;
    const Int destination = ymm_offset(destination_of(fma));
    const Int second = ymm_offset(encoding->vvvv);
    const Int third = ymm_offset(encoding->rm_high + encoding->rm);
    IRDirty *call =
        ir_call(out, helpers[encoding->opcode - FIRST_OPCODE][encoding->is_64_bit],
                mkIRExprVec_6(IRExpr_GSPTR(), ir_word((ULong)destination), ir_word((ULong)second),
                              address ? address : ir_word((ULong)third),
                              ir_word(encoding->is_wide && !is_scalar), ir_word(!address)));

    ir_declare(call, Ifx_Modify, destination, YMM_BYTES);
    ir_declare(call, Ifx_Read, second, YMM_BYTES);
    if (!address)
        ir_declare(call, Ifx_Read, third, YMM_BYTES);
}

/* Later instructions may use the temporaries that held the result, so those are read back from
 * the register. The rest of the old computation is left for Valgrind to find unused. */
static void replace(IRSB *out, const IRSB *in, Int first, Int end, const struct instruction *fma,
                    IRExpr *address)
{
    const UInt destination = destination_of(fma);

    for (Int i = first; i < end; i++) {
        if (!writes_register(in->stmts[i], destination) && in->stmts[i]->tag != Ist_Put &&
            lane_computed_by(in, i, end, destination) < 0)
            addStmtToIRSB(out, in->stmts[i]);
    }
    emit_call(out, fma, address);
    for (Int i = first; i < end; i++) {
        const Int lane = lane_computed_by(in, i, end, destination);

        if (lane >= 0) {
            const IRTemp result = in->stmts[i]->Ist.WrTmp.tmp;

            addStmtToIRSB(out,
                          IRStmt_WrTmp(result, IRExpr_Get(lane, typeOfIRTemp(in->tyenv, result))));
        } else if (in->stmts[i]->tag == Ist_Put && !writes_register(in->stmts[i], destination)) {
            addStmtToIRSB(out, in->stmts[i]); /* The next instruction's address. */
        }
    }
}

IRSB *use_hardware_fma(IRSB *block)
{
    if (!host.has_fma)
        return block;

    IRSB *out = deepCopyIRSBExceptStmts(block);

    for (Int first = 0, end; first < block->stmts_used; first = end) {
        const IRStmt *mark = block->stmts[first];
        struct instruction fma = {.flow = FLOW_STRAIGHT};

        end = ir_next_mark(block, first + 1);
        if (mark->tag == Ist_IMark)
            fma = decode_marked(mark);

        IRExpr *address = fma.is_fma3 ? first_load_address(block, first, end) : NULL;

        if (fma.is_fma3 && (address || !fma.encoding.in_memory)) {
            replace(out, block, first, end, &fma, address);
            continue;
        }
        for (Int i = first; i < end; i++)
            addStmtToIRSB(out, block->stmts[i]);
    }
    return out;
}

IRSB *__real_do_minimal_initial_iropt_BB(IRSB *block);
IRSB *__wrap_do_minimal_initial_iropt_BB(IRSB *block);

/* The linker puts this in place of Valgrind's first optimiser. In 3.19 a scalar FMA clears the
 * other lanes of its register, and the optimiser would pass those zeroes on. */
IRSB *__wrap_do_minimal_initial_iropt_BB(IRSB *block)
{
    bool is_fma = false;

    for (Int i = 0; i < block->stmts_used; i++) {
        const IRStmt *statement = block->stmts[i];

        if (statement->tag == Ist_IMark)
            is_fma = decode_marked(statement).is_fma3;
        else if (is_fma && statement->tag == Ist_Put && statement->Ist.Put.data->tag == Iex_Const &&
                 xmm_number_at(statement->Ist.Put.offset) >= 0)
            block->stmts[i] = IRStmt_NoOp();
    }
    return __real_do_minimal_initial_iropt_BB(block);
}
