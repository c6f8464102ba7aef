/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "compile.h"

#include "attribution.h"
#include "look_ups.h"
#include "predictor.h"

enum { NEVER = -1, AT_THE_END = MAX_NODES };

struct compiler {
    const struct dataflow *run;
    struct charged_run *charged; /* NULL unless counts are attributed. */
    struct code *code;
    Int last_use[MAX_NODES];
    struct operand homes[MAX_NODES];
    UInt live_xmms; /* A bit for each. */
    struct look_ups look_ups;
};

static void note_use(struct compiler *compiler, struct time time, Int user)
{
    compiler->last_use[time.node] = VG_MAX(compiler->last_use[time.node], user);
}

static void find_last_uses(struct compiler *compiler)
{
    const struct dataflow *run = compiler->run;

    for (Int i = 0; i < run->node_count; i++)
        compiler->last_use[i] = NEVER;
    note_use(compiler, (struct time){0, 0}, AT_THE_END);
    note_use(compiler, run->done, AT_THE_END);
    if (run->run_end != END_PLAIN)
        note_use(compiler, run->resolved, AT_THE_END);
    for (Int i = 0; i < TIMED_REGISTERS; i++) {
        if (run->is_written[i])
            note_use(compiler, run->registers[i], AT_THE_END);
    }
    for (Int i = run->node_count - 1; i > 0; i--) {
        const struct node *node = &run->nodes[i];

        if (is_access(node) || (node->kind == NODE_LATER && compiler->last_use[i] != NEVER)) {
            note_use(compiler, node->first, i);
            note_use(compiler, node->second, i);
        }
    }
}

static void emit_delay(struct compiler *compiler, UInt xmm, Int ticks)
{
    emit_moment(compiler->code, xmm, in_register(xmm), ticks);
}

static void emit_time(struct compiler *compiler, UInt xmm, struct time time)
{
    emit_moment(compiler->code, xmm, compiler->homes[time.node], time.delay);
}

static void emit_maximum(struct compiler *compiler, UInt xmm, struct time time,
                         struct operand other)
{
    if (time.delay > 0)
        emit_time(compiler, xmm, time);
    emit_arithmetic(compiler->code, MAXSD, xmm,
                    time.delay > 0 ? in_register(xmm) : compiler->homes[time.node], other);
}

/* Gives the register that has the time. */
static UInt emit_time_at_hand(struct compiler *compiler, struct time time)
{
    const struct operand home = compiler->homes[time.node];

    if (!home.in_memory && time.delay == 0)
        return home.base;
    emit_time(compiler, WORK_XMM, time);
    return WORK_XMM;
}

static void emit_store_time(struct compiler *compiler, struct operand place, struct time time)
{
    emit(compiler->code, STORE_SD, emit_time_at_hand(compiler, time), place);
}

static bool dies_in_register(const struct compiler *compiler, Int node, Int user)
{
    return compiler->last_use[node] == user && !compiler->homes[node].in_memory;
}

static void release(struct compiler *compiler, Int node, Int user)
{
    if (dies_in_register(compiler, node, user))
        compiler->live_xmms &= ~(1U << compiler->homes[node].base);
}

/* Gives the node the later of `time` and `other`, in the register of `time` if that is free now. */
static void emit_later(struct compiler *compiler, Int node, struct time time, struct operand other)
{
    const UInt free_xmms = ~compiler->live_xmms & ((1U << XMM_COUNT) - (1U << DISPATCH_XMM));
    const UInt xmm = dies_in_register(compiler, time.node, node) ? compiler->homes[time.node].base
                     : free_xmms                                 ? (UInt)__builtin_ctz(free_xmms)
                                                                 : WORK_XMM;

    emit_maximum(compiler, xmm, time, other);
    if (xmm == WORK_XMM) {
        compiler->homes[node] = IN_CORE_ARRAY(scratch, node);
        emit(compiler->code, STORE_SD, xmm, compiler->homes[node]);
    } else {
        compiler->homes[node] = in_register(xmm);
        compiler->live_xmms |= 1U << xmm;
    }
}

static void emit_comparison(struct compiler *compiler, Int index)
{
    const struct node *node = &compiler->run->nodes[index];
    const bool swaps =
        node->first.delay == 0 && !dies_in_register(compiler, node->first.node, index);
    const struct time kept = swaps ? node->second : node->first;
    const Int other = swaps ? node->first.node : node->second.node;

    emit_later(compiler, index, kept, compiler->homes[other]);
    release(compiler, other, index);
}

static void emit_access(struct compiler *compiler, Int index)
{
    const struct node *node = &compiler->run->nodes[index];
    const struct operand word = indexed(at(CORE, 0), WORD, 0);

    look_ups_emit(&compiler->look_ups,
                  (struct look_up){node, compiler->homes[node->first.node], compiler->live_xmms});
    if (node->kind == NODE_STORE) {
        emit_store_time(compiler, word, node->second);
        release(compiler, node->second.node, index);
    }
    if (node->kind == NODE_LOAD && compiler->last_use[index] != NEVER)
        emit_later(compiler, index, node->first, word);
    else
        release(compiler, node->first.node, index);
}

static void emit_nodes(struct compiler *compiler)
{
    const struct dataflow *run = compiler->run;

    compiler->homes[0] = in_register(DISPATCH_XMM);
    compiler->live_xmms |= 1U << DISPATCH_XMM;
    emit(compiler->code, MOVSD, DISPATCH_XMM, IN_CORE(dispatch));
    for (Int i = 1; i < run->node_count; i++) {
        if (run->nodes[i].kind == NODE_REGISTER)
            compiler->homes[i] = IN_CORE_ARRAY(ready, run->nodes[i].index);
        else if (is_access(&run->nodes[i]))
            emit_access(compiler, i);
        else if (compiler->last_use[i] != NEVER)
            emit_comparison(compiler, i);
    }
}

/* Leaves in WORK_XMM when the run retires. */
static void emit_retirement(struct compiler *compiler)
{
    const struct dataflow *run = compiler->run;
    struct code *code = compiler->code;
    const UInt done = emit_time_at_hand(compiler, run->done);

    for (Int i = 0; i < TIMED_REGISTERS; i++) {
        if (run->is_written[i] && is_same_time(run->registers[i], run->done))
            emit(code, STORE_SD, done, IN_CORE_ARRAY(ready, i));
    }
    emit_arithmetic(code, MAXSD, WORK_XMM, in_register(done), IN_CORE(retired));
    for (Int unit = UNIT_FIRST_DIVIDER; unit < UNIT_COUNT; unit++) {
        const struct operand free = IN_CORE_ARRAY(divider_free, unit - UNIT_FIRST_DIVIDER);

        if (!run->busy[unit])
            continue;
        emit(code, MOVSD, DIVIDER_XMM, free);
        emit(code, MAXSD, DIVIDER_XMM, compiler->homes[0]);
        emit_delay(compiler, DIVIDER_XMM, run->busy[unit]);
        emit(code, STORE_SD, DIVIDER_XMM, free);
        emit(code, MAXSD, WORK_XMM, in_register(DIVIDER_XMM));
    }
}

/* Notes the retirement in the slots of the window that the run has filled. The next run is
 * dispatched when the units have room, and the instructions of a window ago have retired. */
static void emit_dispatch(struct compiler *compiler)
{
    const struct dataflow *run = compiler->run;
    const Int positions =
        (run->instruction_count * WINDOW_SLOTS << SLOT_POSITION_BITS) / WINDOW_INSTRUCTIONS;
    const Int advance =
        VG_MAX(positions, VG_MAX(compiler->look_ups.positions_used, code_line_count(run)));
    const Int further_slots = (advance - 1) >> SLOT_POSITION_BITS;
    const struct operand slot = indexed(IN_CORE(window), POSITION, 3);
    struct code *code = compiler->code;

    emit_delay(compiler, DISPATCH_XMM, dataflow_dispatch_ticks(run));
    emit_constant(code, ADD_CONSTANT_64, in_register(POSITION), advance);
    emit(code, STORE_64, POSITION, IN_CORE(position));
    emit_constant(code, SHR_CONSTANT_32, in_register(POSITION), SLOT_POSITION_BITS);
    for (Int i = 0; i <= further_slots; i++) {
        if (further_slots > 0)
            emit_constant(code, ADD_CONSTANT_64, in_register(POSITION), i > 0 ? 1 : -further_slots);
        emit_constant(code, AND_CONSTANT_32, in_register(POSITION), 2 * WINDOW_SLOTS - 1);
        emit(code, STORE_SD, WORK_XMM, slot);
    }
    emit_constant(code, XOR_CONSTANT_32, in_register(POSITION), WINDOW_SLOTS);
    emit(code, MAXSD, DISPATCH_XMM, slot);
}

/* Leaves the charged run in RCX. */
static void emit_charge_of_time(struct code *code, const struct charged_run *charged)
{
    const struct operand ticks = at(RCX, offsetof(struct charged_run, ticks));

    emit_set(code, RCX, (Addr)charged);
    emit(code, MOVAPS, WORK_XMM, in_register(DISPATCH_XMM));
    emit(code, SUBSD, WORK_XMM, IN_CORE(run_begin));
    emit(code, ADDSD, WORK_XMM, ticks);
    emit(code, STORE_SD, WORK_XMM, ticks);
}

static void emit_end(struct compiler *compiler)
{
    const struct dataflow *run = compiler->run;
    struct code *code = compiler->code;

    for (Int i = 0; i < TIMED_REGISTERS; i++) {
        if (run->is_written[i] && !is_same_time(run->registers[i], run->done))
            emit_store_time(compiler, IN_CORE_ARRAY(ready, i), run->registers[i]);
    }
    if (run->run_end == END_CONDITIONAL) {
        emit_delay(compiler, PENALTY_XMM, run->resolved.delay);
        emit(code, ADDSD, PENALTY_XMM, compiler->homes[run->resolved.node]);
    } else if (run->run_end == END_INDIRECT) {
        emit_time(compiler, PENALTY_XMM, run->resolved);
    }
    emit_retirement(compiler);
    emit_dispatch(compiler);
    if (run->run_end == END_CONDITIONAL)
        emit(code, MAXSD, DISPATCH_XMM, in_register(PENALTY_XMM));
    emit(code, STORE_SD, WORK_XMM, IN_CORE(retired));
    emit(code, STORE_SD, DISPATCH_XMM, IN_CORE(dispatch));
    if (compiler->charged)
        emit_charge_of_time(code, compiler->charged);
    if (run->run_end == END_INDIRECT) {
        emit(code, MOVAPS, WORK_XMM, in_register(PENALTY_XMM));
        emit(code, MOV_64, RDI, in_register(CORE));
        emit(code, MOV_64, RSI, at(GUEST, (SizeT)GUEST_OFFSET(target)));
        emit_set(code, RDX, run->end);
        emit_tail_call(code,
                       compiler->charged ? (Addr)charge_target : (Addr)predictor_predict_target);
    }
}

UInt compile_dataflow(struct code *code, const struct dataflow *run, struct charged_run *charged)
{
    static struct compiler compiler;

    compiler.run = run;
    compiler.charged = charged;
    compiler.code = code;
    compiler.live_xmms = run->run_end == END_CONDITIONAL ? 1U << PENALTY_XMM : 0;
    look_ups_start(&compiler.look_ups, code, run);
    find_last_uses(&compiler);
    emit(code, MOV_64, POSITION, IN_CORE(position));
    emit_nodes(&compiler);
    emit_end(&compiler);

    const UInt end = code->size;

    emit_return(code);
    look_ups_emit_detours(&compiler.look_ups);
    return end;
}
