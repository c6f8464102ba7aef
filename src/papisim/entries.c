/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "entries.h"

#include "attribution.h"
#include "compile.h"
#include "predictor.h"

/* The jumps out of an entry to code that is written after it, and the places to come back to. */
struct jumps {
    UInt stays_deep, stays_steady, has_no_core, is_in_streak;
    UInt failed_hints[MAX_RUN_ACCESSES];
    UInt after_fetch, training, body;
};

/* A loop of one run is steady once its registers are ready in time, and deep once it has filled the
 * predictor's history. Its rounds then take shorter ways, with the same result. Any other run ends
 * that, since it overwrites the mark. A mark of 0 means that there is no such way. */
struct loop_marks {
    Int steady, deep;
};

static Addr first_line(void)
{
    return dataflow.start & ~(machine.line_bytes - 1);
}

static void emit_comparison(struct code *code, struct operand word, Addr value)
{
    if (value >> 31) {
        emit_set(code, INDEX, value);
        emit(code, CMP_64, INDEX, word);
    } else {
        emit_constant(code, CMP_CONSTANT_64, word, (Int)value);
    }
}

/* Gives a jump that is taken if the latest run has left this mark. */
static UInt emit_test_of_mark(struct code *code, Int mark)
{
    emit_constant(code, CMP_CONSTANT_64, IN_CORE(mark), mark);
    return emit_jump(code, IF_EQUAL);
}

static void emit_fetch(struct code *code, struct jumps *jumps, struct run *run)
{
    const Int mark = runs_mark_of(run, first_line(), code_line_count(&dataflow));
    const UInt is_the_same = emit_test_of_mark(code, mark);

    emit_comparison(code, in_register(CORE), (Addr)&no_core);
    jumps->has_no_core = emit_jump(code, IF_EQUAL);
    emit_constant(code, MOV_CONSTANT_64, IN_CORE(mark), mark);
    runs_emit_touch(code, run);
    emit(code, MOV_64, VALUE, IN_CORE(position));
    for (Int i = 0; i < code_line_count(&dataflow); i++) {
        const Addr line = first_line() + (UWord)i * machine.line_bytes;

        emit(code, MOV_32, LINE, IN_CORE_ARRAY(code.hints, hint_of(line)));
        emit_comparison(code, IN_LINE(address), line);
        jumps->failed_hints[i] = emit_jump(code, IF_NOT_EQUAL);
        if (i > 0)
            emit_constant(code, ADD_CONSTANT_64, in_register(VALUE), 1);
        emit(code, STORE_64, VALUE, IN_LINE(used_at));
    }
    jumps->after_fetch = code->size;
    aim_jump(code, is_the_same, code->size);
}

/* The lines that were stamped before a hint failed are stamped again, which does no harm. */
static void emit_fetch_detour(struct code *code, const struct jumps *jumps,
                              const struct charged_run *charged)
{
    const struct live_registers live = {.addresses = (1U << dataflow.argument_count) - 1};

    for (Int i = 0; i < code_line_count(&dataflow); i++)
        aim_jump(code, jumps->failed_hints[i], code->size);
    emit_start_of_call(code, live);
    emit_set(code, RSI, first_line());
    emit_set(code, RDX, dataflow.end - 1);
    emit(code, MOV_64, RCX, IN_CORE(position));
    if (charged)
        emit_set(code, R8, (Addr)charged);
    emit_end_of_call(code, charged ? (Addr)charge_fetch : (Addr)memory_fetch, live);
    aim_jump(code, emit_jump(code, ALWAYS), jumps->after_fetch);
}

static struct branch branch_of(const struct run_entry *entry)
{
    return (struct branch){dataflow.end, entry->is_unusual, entry->stays};
}

static bool may_be_deep(const struct run_entry *entry)
{
    return dataflow.run_end == END_CONDITIONAL && entry->may_repeat && !entry->is_unusual;
}

static void emit_entry(struct code *code, struct jumps *jumps, struct run_entry *entry,
                       struct loop_marks marks)
{
    entry->offset = code->size;
    emit_load_rax(code, &advanced_core);
    if (runs_charged(entry->run)) {
        emit(code, MOVSD, WORK_XMM, IN_CORE(dispatch));
        emit(code, STORE_SD, WORK_XMM, IN_CORE(run_begin));
    }
    if (marks.deep)
        jumps->stays_deep = emit_test_of_mark(code, marks.deep);
    if (marks.steady)
        jumps->stays_steady = emit_test_of_mark(code, marks.steady);
    emit_fetch(code, jumps, entry->run);
    if (may_be_deep(entry))
        jumps->is_in_streak =
            predictor_emit_test_of_streak(code, marks.steady ? STREAK_SHORT : STREAK_ENDLESS);
    jumps->training = code->size;
    if (dataflow.run_end == END_CONDITIONAL) {
        predictor_emit_training(code, branch_of(entry));
        runs_emit_growth(code, entry->run, VALUE);
    } else {
        runs_emit_count(code, entry->run, entry->stays);
    }
}

/* Gives a jump that is taken if one of the registers is not ready by the dispatch. */
static UInt emit_test_of_registers(struct code *code, register_set registers)
{
    emit(code, MOVSD, WORK_XMM, IN_CORE(dispatch));
    for (Int i = 0; i < TIMED_REGISTERS; i++) {
        if (registers >> i & 1)
            emit(code, MAXSD, WORK_XMM, IN_CORE_ARRAY(ready, i));
    }
    emit(code, UCOMISD, WORK_XMM, IN_CORE(dispatch));
    return emit_jump(code, IF_ABOVE);
}

/* In an endless streak the code goes on after this. */
static void emit_steady_loop(struct code *code, const struct jumps *jumps,
                             const struct run_entry *entry, Int mark, register_set early)
{
    const UInt is_endless = predictor_emit_test_of_streak(code, STREAK_ENDLESS);

    aim_jump(code, emit_test_of_registers(code, early), jumps->training);
    emit_constant(code, MOV_CONSTANT_64, IN_CORE(mark), mark);
    aim_jump(code, jumps->stays_steady, code->size);

    const UInt has_become_endless = predictor_emit_test_of_streak(code, STREAK_ENDLESS);

    predictor_emit_foreseen(code, branch_of(entry), jumps->training);
    runs_emit_count(code, entry->run, entry->stays);
    compile_dataflow(code, &dataflow, runs_charged(entry->run));
    aim_jump(code, is_endless, code->size);
    aim_jump(code, has_become_endless, code->size);
}

static void emit_deep_loop(struct code *code, const struct jumps *jumps,
                           const struct run_entry *entry, Int mark, register_set early)
{
    aim_jump(code, emit_test_of_registers(code, early), jumps->body);
    emit_constant(code, MOV_CONSTANT_64, IN_CORE(mark), mark);

    const UInt is_counted = emit_jump(code, ALWAYS);

    aim_jump(code, jumps->stays_deep, code->size);
    runs_emit_count(code, entry->run, entry->stays);
    aim_jump(code, is_counted, code->size);
    dataflow.is_deep = true;
    compile_dataflow(code, &dataflow, runs_charged(entry->run));
}

static void emit_streak(struct code *code, const struct jumps *jumps, const struct run_entry *entry,
                        struct loop_marks marks)
{
    const register_set early = marks.deep ? dataflow_make_steady() : 0;

    aim_jump(code, jumps->is_in_streak, code->size);
    if (marks.steady)
        emit_steady_loop(code, jumps, entry, marks.steady, early);
    predictor_emit_deep_in_loop(code, branch_of(entry), jumps->training);
    runs_emit_count(code, entry->run, entry->stays);
    if (marks.deep)
        emit_deep_loop(code, jumps, entry, marks.deep, early);
    else
        aim_jump(code, emit_jump(code, ALWAYS), jumps->body);
}

static struct loop_marks new_marks_for(const struct run_entry *entry)
{
    enum { MOST_ACCESSES_FOR_A_THIRD_BODY = 16 }; /* A longer loop would gain little. */

    if (!may_be_deep(entry) || !entry->is_loop)
        return (struct loop_marks){0, 0};
    return (struct loop_marks){
        dataflow.access_count <= MOST_ACCESSES_FOR_A_THIRD_BODY ? runs_new_mark() : 0,
        runs_new_mark()};
}

const struct code *compile_run(struct run_entry *likely, struct run_entry *other)
{
    static struct code code;
    struct charged_run *charged = runs_charged(likely->run);
    const struct loop_marks marks = new_marks_for(likely);
    struct jumps jumps = {0};

    code.size = 0;
    emit_entry(&code, &jumps, likely, marks);
    jumps.body = code.size;

    const UInt end = compile_dataflow(&code, &dataflow, charged);

    aim_jump(&code, jumps.has_no_core, end);
    emit_fetch_detour(&code, &jumps, charged);
    if (other) {
        struct jumps other_jumps = {0};

        emit_entry(&code, &other_jumps, other, (struct loop_marks){0, 0});
        aim_jump(&code, emit_jump(&code, ALWAYS), jumps.body);
        aim_jump(&code, other_jumps.has_no_core, end);
        emit_fetch_detour(&code, &other_jumps, charged);
    }
    if (may_be_deep(likely))
        emit_streak(&code, &jumps, likely, marks);
    return &code;
}
