/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "counting.h"

#include "attribution.h"
#include "dataflow.h"
#include "entries.h"
#include "model_call.h"

enum { NO_ACCESS = -1 };

/* One instruction of the block. */
struct step {
    Addr address, next;
    struct instruction instruction;
    struct sim_counts counts; /* What it adds when it completes. */
    Int first_access;         /* Of those since its start or its last exit. */
    bool is_counted;
};

/* The instructions since the last place where the block may be left. Their accesses are in
 * `dataflow`, also without the model. */
struct open_run {
    IRSB *out;
    struct sim_counts counts;
};

static const struct sim_counts no_counts;

static struct sim_counts counts_of(const struct instruction *instruction)
{
    static const enum sim_counter branches[] = {
        [FLOW_CONDITIONAL] = SIM_CONDITIONALS,     [FLOW_JUMP] = SIM_JUMPS,
        [FLOW_INDIRECT_JUMP] = SIM_INDIRECT_JUMPS, [FLOW_CALL] = SIM_CALLS,
        [FLOW_INDIRECT_CALL] = SIM_INDIRECT_CALLS, [FLOW_RETURN] = SIM_RETURNS,
    };
    struct sim_counts counts = {{[SIM_INSTRUCTIONS] = 1}};

    if (instruction->flow == FLOW_REPEAT) {
        counts.of[SIM_STRING_LOADS] = instruction->string_loads;
        counts.of[SIM_STRING_STORES] = instruction->string_stores;
    } else if (instruction->flow != FLOW_STRAIGHT) {
        counts.of[branches[instruction->flow]] = 1;
    }
    counts.of[SIM_SYNCHRONISATIONS] = instruction->synchronises;
    counts.of[SIM_PREFETCHES] = instruction->prefetches;
    if (instruction->operations) {
        const enum sim_counter shape = instruction->fp_shape;
        const bool is_single = shape == SIM_SP_SCALARS || shape == SIM_SP_VECTORS;

        counts.of[instruction->fp_kind] = 1;
        counts.of[shape] = 1;
        counts.of[is_single ? SIM_SP_FURTHER_OPS : SIM_DP_FURTHER_OPS] =
            instruction->operations - 1;
    }
    return counts;
}

static Int add_access(IRSB *out, const struct step *step, struct access access)
{
    const Int index = dataflow.access_count;

    if (index == MAX_RUN_ACCESSES)
        return NO_ACCESS;
    access.kind.site = (UChar)((UInt)step->address * HINT_MULTIPLIER >> 24);
    access.charged = charged_instruction;
    dataflow.accesses[dataflow.access_count++] = access;
    for (access.slot = 0; !eqIRAtom(dataflow.accesses[access.slot].address, access.address);)
        access.slot++;
    dataflow.accesses[index].slot = access.slot;
    if (machine.has_model && access.slot == index && access.address->tag != Iex_Const) {
        dataflow.accesses[index].put = out->stmts_used;
        addStmtToIRSB(
            out, IRStmt_Put(GUEST_OFFSET(addresses) + index * (Int)sizeof(Addr), access.address));
    }
    return index;
}

/* Valgrind leaves copies of temporaries, which would hide that two addresses are the same. */
static IRExpr *original_of(const IRSB *out, IRExpr *atom)
{
    enum { LOOK_BACK = 8 };

    for (Int i = out->stmts_used - 1; i >= VG_MAX(out->stmts_used - LOOK_BACK, 0); i--) {
        const IRStmt *copy = out->stmts[i];

        if (atom->tag == Iex_RdTmp && copy->tag == Ist_WrTmp &&
            copy->Ist.WrTmp.tmp == atom->Iex.RdTmp.tmp && isIRAtom(copy->Ist.WrTmp.data))
            atom = copy->Ist.WrTmp.data;
    }
    return atom;
}

/* The IR splits some operands into lanes, and reads the operand of a locked instruction twice. */
static Int note_access(IRSB *out, const struct step *step, IRExpr *address, Int bytes,
                       bool is_write)
{
    const enum memory_use use = step->instruction.memory;

    if (use == MEMORY_NONE || (use == MEMORY_ONLY_WRITE && !is_write))
        return NO_ACCESS;
    address = original_of(out, address);
    for (Int i = step->first_access; use != MEMORY_SCATTERED && i < dataflow.access_count; i++) {
        struct access *access = &dataflow.accesses[i];

        if (access->kind.is_write == is_write) {
            if (!eqIRAtom(access->address, address))
                access->bytes += (UInt)bytes;
            return i;
        }
    }
    return add_access(out, step,
                      (struct access){.address = address,
                                      .bytes = (UInt)bytes,
                                      .kind.is_write = is_write,
                                      .kind.is_non_temporal = step->instruction.is_non_temporal});
}

struct memory_effect {
    IRExpr *address;
    Int bytes;
    bool reads, writes;
};

static struct memory_effect effect_of(const IRTypeEnv *types, const IRStmt *statement)
{
    if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_Load) {
        const IRExpr *load = statement->Ist.WrTmp.data;

        return (struct memory_effect){load->Iex.Load.addr, sizeofIRType(load->Iex.Load.ty), true,
                                      false};
    }
    if (statement->tag == Ist_Store)
        return (struct memory_effect){statement->Ist.Store.addr,
                                      sizeofIRType(typeOfIRExpr(types, statement->Ist.Store.data)),
                                      false, true};
    if (statement->tag == Ist_LoadG) {
        const IRLoadG *load = statement->Ist.LoadG.details;

        return (struct memory_effect){load->addr, sizeofIRType(typeOfIRTemp(types, load->dst)),
                                      true, false};
    }
    if (statement->tag == Ist_StoreG) {
        const IRStoreG *store = statement->Ist.StoreG.details;

        return (struct memory_effect){store->addr, sizeofIRType(typeOfIRExpr(types, store->data)),
                                      false, true};
    }
    if (statement->tag == Ist_CAS) {
        const IRCAS *swap = statement->Ist.CAS.details;
        const Int bytes = sizeofIRType(typeOfIRExpr(types, swap->dataLo)) * (swap->dataHi ? 2 : 1);

        return (struct memory_effect){swap->addr, bytes, true, true};
    }
    if (statement->tag == Ist_Dirty) {
        const IRDirty *call = statement->Ist.Dirty.details;

        return (struct memory_effect){call->mAddr, call->mSize,
                                      call->mFx == Ifx_Read || call->mFx == Ifx_Modify,
                                      call->mFx == Ifx_Write || call->mFx == Ifx_Modify};
    }
    return (struct memory_effect){NULL, 0, false, false};
}

static void copy_statement(IRSB *out, const struct step *step, IRStmt *statement)
{
    const struct memory_effect effect = effect_of(out->tyenv, statement);
    const Int read =
        effect.reads ? note_access(out, step, effect.address, effect.bytes, false) : NO_ACCESS;
    const Int write =
        effect.writes ? note_access(out, step, effect.address, effect.bytes, true) : NO_ACCESS;

    if (machine.has_model)
        dataflow_add_statement(statement, read, write);
    addStmtToIRSB(out, statement);
}

/* Valgrind has nothing for it. */
static void add_prefetch(IRSB *out, struct step *step)
{
    const struct memory_operand *operand = &step->instruction.encoding.memory;
    IRExpr *address = guest_operand_address(out, operand, step->next);

    dataflow_add_prefetch(add_access(out, step, (struct access){.address = address}), operand);
    step->first_access = dataflow.access_count;
}

/* Hands the step's accesses, and the fetch of its bytes, to the run. */
static void take_accesses(struct open_run *run, struct step *step)
{
    for (; step->first_access < dataflow.access_count; step->first_access++) {
        const bool is_write = dataflow.accesses[step->first_access].kind.is_write;
        uint64_t *first = &step->counts.of[is_write ? SIM_STORES : SIM_LOADS];

        run->counts.of[is_write ? SIM_WRITTEN_BYTES : SIM_READ_BYTES] +=
            dataflow.accesses[step->first_access].bytes;
        if (*first || step->instruction.flow == FLOW_REPEAT)
            run->counts.of[is_write ? SIM_FURTHER_WRITES : SIM_FURTHER_READS]++;
        else
            *first = 1;
    }
    if (dataflow.start == dataflow.end)
        dataflow.start = step->address;
    dataflow.end = step->next;
}

static void count_step(struct open_run *run, struct step *step)
{
    take_accesses(run, step);
    if (step->instruction.memory == MEMORY_READ)
        step->counts.of[SIM_LOADS] = 1;
    for (Int i = 0; i < SIM_COUNTER_COUNT; i++)
        run->counts.of[i] += step->counts.of[i];
    dataflow_end_instruction(step->counts.of[SIM_LOADS], step->counts.of[SIM_STORES]);
    step->is_counted = true;
}

/* How a run ends. */
struct ending {
    enum run_end end;
    IRExpr *decider; /* The condition or the target. */
    Int ticks;       /* The least that a run with this end takes. */
    IRStmt *exit;    /* NULL if there is none. */
    struct sim_counts if_staying;
    bool usually_leaves, may_repeat, is_loop;
};

/* The model is called on each side of the exit, so that the host finds out early which it is. */
static void end_run(struct open_run *open, const struct ending *ending)
{
    const bool has_code = machine.has_model && dataflow.end > dataflow.start;

    if (has_code)
        open->counts.of[SIM_DIVIDER_CYCLES] =
            (ULong)dataflow.busy[UNIT_FP_DIVIDER] / TICKS_PER_CYCLE;

    struct run *run = runs_create(&open->counts, &ending->if_staying);
    struct run_entry leaving = {
        run, false, !ending->usually_leaves, ending->may_repeat, ending->is_loop, 0};
    struct run_entry staying = {
        run, true, ending->usually_leaves, ending->may_repeat, ending->is_loop, 0};
    const bool staying_is_likely = ending->exit && !ending->usually_leaves;
    const UChar *code = NULL;

    if (has_code) {
        dataflow.busy[UNIT_DISPATCH] = VG_MAX(dataflow.busy[UNIT_DISPATCH], ending->ticks);
        dataflow_end_run(ending->end, ending->decider);
        model_call_prepare(open->out, ending->end == END_INDIRECT ? ending->decider : NULL);
        code = runs_keep_code(staying_is_likely
                                  ? compile_run(&staying, &leaving)
                                  : compile_run(&leaving, ending->exit ? &staying : NULL));
        model_call_emit(open->out, code + leaving.offset, ending->exit);
    } else {
        runs_emit_before_exit(open->out, run);
    }
    runs_emit_collection(open->out, run, ending->exit);
    if (ending->exit) {
        addStmtToIRSB(open->out, ending->exit);
        if (has_code)
            model_call_emit(open->out, code + staying.offset, NULL);
        else
            runs_emit_after_exit(open->out, run);
        runs_emit_collection(open->out, run, NULL);
    }
    open->counts = no_counts;
    dataflow_start_run();
}

/* `exit` is NULL if Valgrind has worked out the condition. Then the run always leaves. */
static void end_conditional(struct open_run *run, struct step *step, IRStmt *exit,
                            bool is_taken_if_leaving)
{
    enum { LONG_JUMP_BYTES = 6 };
    /* The instruction ends in its distance. */
    const Long distance = step->next - step->address < LONG_JUMP_BYTES
                              ? *(const Char *)(step->next - 1)
                              : *(const Int *)(step->next - sizeof(Int));
    const bool is_backwards = distance < 0;

    count_step(run, step);
    run->counts.of[SIM_TAKEN] = is_taken_if_leaving;
    end_run(run,
            &(struct ending){.end = END_CONDITIONAL,
                             .decider = exit ? exit->Ist.Exit.guard : NULL,
                             .ticks = is_backwards ? TAKEN_BRANCH_TICKS : TAKEN_BRANCH_TICKS / 2,
                             .exit = exit,
                             .if_staying.of[SIM_TAKEN] = is_taken_if_leaving ? -1ULL : 1,
                             .usually_leaves = is_taken_if_leaving == is_backwards,
                             .may_repeat = is_backwards,
                             .is_loop = distance == (Long)(dataflow.start - step->next)});
}

static void end_within_step(struct open_run *run, struct step *step, IRStmt *exit)
{
    struct ending ending = {.exit = exit};

    take_accesses(run, step);
    step->first_access = 0;
    /* An exit to the instruction itself repeats it: it is counted when it is done. */
    for (Int i = 0; exit->Ist.Exit.dst->Ico.U64 != step->address && i < SIM_COUNTER_COUNT; i++) {
        run->counts.of[i] += step->counts.of[i];
        ending.if_staying.of[i] = -step->counts.of[i];
    }
    end_run(run, &ending);
}

static void copy_exit(struct open_run *run, struct step *step, const IRSB *in, IRStmt *exit)
{
    const IRJumpKind kind = exit->Ist.Exit.jk;
    const Addr target = exit->Ist.Exit.dst->Ico.U64;

    if (step->instruction.flow == FLOW_CONDITIONAL)
        end_conditional(run, step, exit,
                        target != step->next ||
                            (ir_is_word(in->next, target) && !step->instruction.is_negated));
    else if (kind == Ijk_SigSEGV || kind == Ijk_SigBUS) /* Every aligned move has one of these. */
        addStmtToIRSB(run->out, exit);
    else
        end_within_step(run, step, exit);
}

static void end_block(struct open_run *run, struct step *step, const IRSB *in)
{
    const enum flow flow = step->instruction.flow;
    struct ending ending = {.end = END_PLAIN};

    if (step->is_counted)
        return;
    if (flow == FLOW_CONDITIONAL) {
        end_conditional(run, step, NULL, !ir_is_word(in->next, step->next));
        return;
    }
    if (flow == FLOW_REPEAT && ir_is_word(in->next, step->address)) {
        take_accesses(run, step);
        dataflow_end_instruction(false, false);
    } else if (step->next > step->address) {
        count_step(run, step);
    }
    if (flow == FLOW_INDIRECT_JUMP || flow == FLOW_INDIRECT_CALL)
        ending = (struct ending){.end = END_INDIRECT, .decider = in->next, .ticks = CALL_TICKS};
    else if (flow == FLOW_CALL || flow == FLOW_RETURN)
        ending.ticks = CALL_TICKS;
    else if (flow == FLOW_JUMP)
        ending.ticks = TAKEN_BRANCH_TICKS;
    end_run(run, &ending);
}

void count_instructions(IRSB *out, const IRSB *in, Addr start)
{
    struct open_run run = {.out = out};

    runs_start_block(start);
    attribution_start_block(start);
    dataflow_start_block(in);
    for (Int first = ir_next_mark(in, 0), end; first < in->stmts_used; first = end) {
        const IRStmt *mark = in->stmts[first];

        if (dataflow_is_full())
            end_run(&run, &(struct ending){.end = END_PLAIN});

        struct step step = {.address = mark->Ist.IMark.addr,
                            .next = address_after(mark),
                            .instruction = decode_marked(mark),
                            .first_access = dataflow.access_count};

        end = ir_next_mark(in, first + 1);
        attribution_start_instruction(step.address, &run.counts);
        step.counts = counts_of(&step.instruction);
        dataflow_start_instruction(&step.instruction, in, first, end);
        if (step.instruction.prefetches && machine.has_model)
            add_prefetch(out, &step);
        for (Int i = first; i < end; i++) {
            if (in->stmts[i]->tag == Ist_Exit)
                copy_exit(&run, &step, in, in->stmts[i]);
            else
                copy_statement(out, &step, in->stmts[i]);
        }
        if (end == in->stmts_used)
            end_block(&run, &step, in);
        else if (!step.is_counted)
            count_step(&run, &step);
    }
}
