/* SPDX-License-Identifier: GPL-2.0-or-later
 * What waits for what in a run: a stretch of instructions that is entered at its top and left at
 * its end. It is worked out once, when the run is translated, and reduced to the few comparisons
 * of moments that can matter. */
#ifndef PAPISIM_DATAFLOW_H
#define PAPISIM_DATAFLOW_H

#include "guest.h"
#include "memory.h"

/* The moment of a node, and so many ticks more. */
struct time {
    Int node, delay;
};

static inline bool is_same_time(struct time a, struct time b)
{
    return a.node == b.node && a.delay == b.delay;
}

enum node_kind {
    NODE_DISPATCH, /* When the run enters the window. */
    NODE_REGISTER, /* When the register `index` is ready, from earlier runs. */
    NODE_LATER,    /* The later of `first` and `second`, which has no delay. */
    NODE_LOAD,     /* When the access `index`, issued at `first`, is as near as a hit in L1. */
    NODE_STORE,   /* No moment, but the access `index`: issued at `first`, with data at `second`. */
    NODE_PREFETCH /* No moment either: the access `index` is issued at `first`. */
};

struct node {
    enum node_kind kind;
    Int index;
    struct time first, second;
};

static inline bool is_access(const struct node *node)
{
    return node->kind >= NODE_LOAD;
}

struct access {
    IRExpr *address;
    Int slot; /* Where struct guest has the address, unless that is a constant or an argument. */
    Int put;  /* The statement that puts it there, or 0 if this access has none. */
    UInt bytes;
    struct access_kind kind;
    struct charged_instruction *charged; /* NULL unless counts are attributed. */
};

enum run_end { END_PLAIN, END_CONDITIONAL, END_INDIRECT };

/* Nodes come after those that they use, and accesses in the program's order. */
struct dataflow {
    Addr start, end;
    Int instruction_count, node_count, access_count;
    struct node nodes[MAX_NODES];
    struct access accesses[MAX_RUN_ACCESSES];
    IRExpr *arguments[ADDRESS_ARGUMENTS]; /* The addresses that its code is called with. */
    Int argument_count;
    Int busy[UNIT_COUNT];

    bool is_written[TIMED_REGISTERS];
    struct time registers[TIMED_REGISTERS]; /* When those that the run writes are ready. */
    struct time done;                       /* When all of its instructions are. */
    bool is_deep;                           /* Its code is for the late rounds of a long loop. */
    enum run_end run_end;
    struct time resolved; /* When the outcome of its branch is known. */
};

/* There is one run in the making at a time. */
extern struct dataflow dataflow;

void dataflow_start_block(const IRSB *block);
void dataflow_start_run(void);

/* Whether the run must end, since one more instruction might not fit. */
bool dataflow_is_full(void);

/* Announces the instruction whose statements are those from `first` to `end`. */
void dataflow_start_instruction(const struct instruction *instruction, const IRSB *block, Int first,
                                Int end);

/* `read` and `write` are the statement's indices in `accesses`, or -1. */
void dataflow_add_statement(const IRStmt *statement, Int read, Int write);
void dataflow_add_prefetch(Int access, const struct memory_operand *operand);

/* Adds what the current instruction occupies. */
void dataflow_end_instruction(bool loads, bool stores);

/* `decider` is the condition or the target. */
void dataflow_end_run(enum run_end end, const IRExpr *decider);

/* The least time between the run's dispatch and the next. */
Int dataflow_dispatch_ticks(const struct dataflow *run);

typedef ULong register_set; /* A bit for each timed register. */

/* Simplifies the ended run for its steady state as a loop. There its branch is foreseen, and the
 * registers returned are ready by its dispatch. Once they are, they are so in each later round. */
register_set dataflow_make_steady(void);

#endif
