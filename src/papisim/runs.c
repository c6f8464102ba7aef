/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "runs.h"

#include "attribution.h"
#include "ir.h"
#include "pages.h"

#include <pub_tool_hashtable.h>

enum {
    MAX_RUNS = 1 << 22, /* Several times the blocks that Valgrind keeps. */
    RUNS_IN_A_GROUP = 32,
    CHUNK_BYTES = 1 << 22,
    CODE_ALIGNMENT = 32
};

struct run {
    struct run *next; /* Of its block. */
    UInt number;
    Int mark;
    Addr lines; /* The address of its first, plus their number. 0 until it has a mark. */
    bool adds_if_staying;
    IRExpr *counter_before;      /* While it is translated. */
    struct charged_run *charged; /* NULL unless counts are attributed. */
    Int term_count;
    struct term {
        Short counter, amount, if_staying;
    } terms[];
};

/* Memory for code. It is far from any data, since the CPU takes a write nearby for a change. */
struct chunk {
    UChar *bytes;
    UInt used, users;
};

struct block {
    struct block *next_in_table;
    Addr start;
    struct run *runs;
    struct chunk *chunk; /* NULL if it has no code. */
};

static struct {
    /* These two lie close together: AMD's L1 can't hold some pairs of lines that are far apart. */
    union {
        bool is_touched[MAX_RUNS / RUNS_IN_A_GROUP];
        ULong any_touched[MAX_RUNS / RUNS_IN_A_GROUP / sizeof(ULong)];
    };
    ULong counters[MAX_RUNS];
    struct run *runs[MAX_RUNS];
    UInt free_numbers[MAX_RUNS];
} * table;

static UInt numbers_used, free_count;
static VgHashTable *blocks;
static struct block *current_block;
static struct chunk *current_chunk;
static bool counts_at_once;

static void release_chunk(struct chunk *chunk)
{
    if (chunk && --chunk->users == 0) {
        pages_unmap(chunk->bytes, CHUNK_BYTES);
        VG_(free)(chunk);
    }
}

static void discard_block(Addr start, VexGuestExtents extents)
{
    struct block *block = VG_(HT_remove)(blocks, start);

    (void)extents;
    if (!block)
        return;
    for (struct run *run = block->runs, *next; run; run = next) {
        next = run->next;
        table->runs[run->number] = NULL;
        table->free_numbers[free_count++] = run->number;
        if (run->charged)
            run->charged->is_discarded = true;
        VG_(free)(run);
    }
    release_chunk(block->chunk);
    VG_(free)(block);
}

void runs_init(void)
{
    table = pages_map(sizeof *table);
    blocks = VG_(HT_construct)(SIM_TOOL_NAME);
    VG_(needs_superblock_discards)(discard_block);
}

void runs_start_block(Addr start)
{
    current_block = ALLOCATE(struct block, 1);
    current_block->start = start;
    VG_(HT_add_node)(blocks, current_block);
}

struct run *runs_create(const struct sim_counts *counts, const struct sim_counts *if_staying)
{
    struct term terms[SIM_COUNTER_COUNT];
    Int count = 0;
    bool adds_if_staying = false;

    for (Int i = 0; i < SIM_COUNTER_COUNT; i++) {
        if (counts->of[i] || if_staying->of[i])
            terms[count++] =
                (struct term){(Short)i, (Short)counts->of[i], (Short)if_staying->of[i]};
        adds_if_staying |= if_staying->of[i] != 0;
    }

    struct run *run = VG_(malloc)(SIM_TOOL_NAME, sizeof *run + (SizeT)count * sizeof *terms);

    tl_assert(free_count > 0 || numbers_used < MAX_RUNS);
    *run = (struct run){.next = current_block->runs,
                        .number = free_count ? table->free_numbers[--free_count] : numbers_used++,
                        .adds_if_staying = adds_if_staying,
                        .charged = attribution_end_run(counts, if_staying),
                        .term_count = count};
    VG_(memcpy)(run->terms, terms, (SizeT)count * sizeof *terms);
    return current_block->runs = table->runs[run->number] = run;
}

struct charged_run *runs_charged(const struct run *run)
{
    return run->charged;
}

static void collect_run(const struct run *run)
{
    const ULong counter = table->counters[run->number];
    const Long executions = (Long)(counter % STAYED);
    const Long stays = (Long)(counter / STAYED % STAYED);

    table->counters[run->number] = 0;
    for (const struct term *term = run->terms; term < run->terms + run->term_count; term++)
        pending.of[term->counter] += (ULong)(executions * term->amount + stays * term->if_staying);
    pending.of[SIM_MISPREDICTIONS] += counter / MISPREDICTED;
    if (run->charged && !attribution_is_paused) {
        run->charged->executions += (ULong)executions;
        run->charged->stays += (ULong)stays;
        run->charged->mispredictions += counter / MISPREDICTED;
    }
}

static void emit_store(IRSB *out, const void *variable, IRExpr *value)
{
    addStmtToIRSB(out, IRStmt_Store(Iend_LE, ir_word((Addr)variable), value));
}

static void emit_counter(IRSB *out, const struct run *run, ULong growth)
{
    emit_store(out, &table->counters[run->number],
               ir_binary(out, Iop_Add64, run->counter_before, ir_word(growth)));
}

void runs_emit_before_exit(IRSB *out, struct run *run)
{
    run->counter_before = ir_load_word(out, &table->counters[run->number]);
    emit_counter(out, run, 1);
    emit_store(out, &table->is_touched[run->number / RUNS_IN_A_GROUP],
               IRExpr_Const(IRConst_U8(true)));
}

void runs_emit_after_exit(IRSB *out, const struct run *run)
{
    if (run->adds_if_staying)
        emit_counter(out, run, 1 + STAYED);
}

void runs_emit_collection(IRSB *out, const struct run *run, const IRStmt *exit)
{
    if (!counts_at_once)
        return;

    IRDirty *call = ir_call(out, (ir_helper *)collect_run, mkIRExprVec_1(ir_word((Addr)run)));

    if (exit)
        call->guard = exit->Ist.Exit.guard;
}

void runs_emit_touch(struct code *code, const struct run *run)
{
    emit_set(code, RCX, (Addr)&table->is_touched[run->number / RUNS_IN_A_GROUP]);
    emit_constant(code, MOV_CONSTANT_8, at(RCX, 0), true);
}

void runs_emit_count(struct code *code, const struct run *run, bool stays)
{
    emit_set(code, RCX, (Addr)&table->counters[run->number]);
    emit_constant(code, ADD_CONSTANT_64, at(RCX, 0), stays ? 1 + STAYED : 1);
}

void runs_emit_growth(struct code *code, const struct run *run, enum host_register growth)
{
    emit_set(code, RCX, (Addr)&table->counters[run->number]);
    emit(code, ADD_TO_64, growth, at(RCX, 0));
}

Int runs_new_mark(void)
{
    static Int latest;

    return latest = latest % __INT_MAX__ + 1;
}

Int runs_mark_of(struct run *run, Addr first_line, Int line_count)
{
    struct run *const *group = &table->runs[VG_ROUNDDN(run->number, RUNS_IN_A_GROUP)];
    const Addr lines = first_line + (Addr)line_count;

    for (Int i = 0; i < RUNS_IN_A_GROUP && !run->mark; i++) {
        if (group[i] && group[i]->lines == lines)
            run->mark = group[i]->mark;
    }
    if (!run->mark)
        run->mark = runs_new_mark();
    run->lines = lines;
    return run->mark;
}

void *runs_keep_code(const struct code *code)
{
    enum { MOST_OF_A_BLOCK = CHUNK_BYTES / 4 };

    if (!current_block->chunk) {
        if (!current_chunk || current_chunk->used > CHUNK_BYTES - MOST_OF_A_BLOCK) {
            release_chunk(current_chunk);
            current_chunk = ALLOCATE(struct chunk, 1);
            *current_chunk = (struct chunk){.bytes = pages_map(CHUNK_BYTES), .users = 1};
        }
        current_block->chunk = current_chunk;
        current_chunk->users++;
    }

    UChar *copy = current_chunk->bytes + current_chunk->used;

    current_chunk->used += (UInt)VG_ROUNDUP(code->size, CODE_ALIGNMENT);
    tl_assert(current_chunk->used <= CHUNK_BYTES);
    return VG_(memcpy)(copy, code->bytes, code->size);
}

static void collect_group(UInt group)
{
    table->is_touched[group] = false;
    for (UInt i = group * RUNS_IN_A_GROUP; i < (group + 1) * RUNS_IN_A_GROUP; i++) {
        if (table->counters[i])
            collect_run(table->runs[i]);
    }
}

void runs_collect(void)
{
    for (UInt word = 0; word * sizeof(ULong) * RUNS_IN_A_GROUP < numbers_used; word++) {
        while (table->any_touched[word])
            collect_group((word * 64 + (UInt)__builtin_ctzl(table->any_touched[word])) / 8);
    }
}

void runs_count_at_once(void)
{
    counts_at_once = true;
}
