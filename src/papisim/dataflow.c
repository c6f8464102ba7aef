/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "dataflow.h"

enum {
    DISPATCH_NODE,
    INTEGER_REGISTERS = 16,
    STACK_POINTER = 4,
    X87_REGISTER = TIMED_REGISTERS - 1,
    MAX_SOURCES = 1 + TIMED_REGISTERS + MAX_RUN_ACCESSES,
    MAX_RESULTS = 256,
    UNRELATED = -(1 << 28)
};

static const struct time at_dispatch = {DISPATCH_NODE, 0};

struct dataflow dataflow;

/* A source is a node whose moment is known only when the run executes. A node comes at least so
 * long after each, which shows most comparisons to be needless. */
static Int distances[MAX_NODES][MAX_SOURCES];
static Int source_count;

static struct temporary {
    struct time inputs; /* When all that its instruction needs for it is there. */
    Int latency;        /* 0 if it is only read from a register or from memory. */
    UInt instruction, run;
    bool is_address;
} * temporaries;

static struct {
    UInt serial;
    enum operation operation;
    Int latency;
    struct time loaded; /* Its latest operand from memory. */
} current;

static UInt run_serial;
static bool is_known[TIMED_REGISTERS];
static UInt written_by[TIMED_REGISTERS];
static Int access_nodes[MAX_RUN_ACCESSES];
static struct time results[MAX_RESULTS]; /* None is sure to be over when another is. */
static Int result_count;

static Int add_node(struct node node)
{
    const Int index = dataflow.node_count++;

    dataflow.nodes[index] = node;
    for (Int i = 0; i < MAX_SOURCES; i++)
        distances[index][i] = UNRELATED;
    return index;
}

static void comes_after(Int node, struct time time)
{
    for (Int i = 0; i < source_count; i++) {
        if (distances[time.node][i] != UNRELATED)
            distances[node][i] = VG_MAX(distances[node][i], distances[time.node][i] + time.delay);
    }
}

static Int add_source(struct node node)
{
    const Int index = add_node(node);

    distances[index][source_count++] = 0;
    return index;
}

static bool is_never_before(struct time a, struct time b)
{
    for (Int i = 0; i < source_count; i++) {
        if (distances[b.node][i] != UNRELATED &&
            distances[a.node][i] + a.delay < distances[b.node][i] + b.delay)
            return false;
    }
    return true;
}

static struct time delayed(struct time time, Int delay)
{
    return (struct time){time.node, time.delay + delay};
}

static struct time latest(struct time a, struct time b)
{
    if (is_never_before(a, b))
        return a;
    if (is_never_before(b, a))
        return b;
    if (a.delay < b.delay || (a.delay == b.delay && a.node < b.node))
        return latest(b, a);

    const struct node node = {NODE_LATER, 0, {a.node, a.delay - b.delay}, {b.node, 0}};

    for (Int i = dataflow.node_count - 1; i > VG_MAX(a.node, b.node); i--) {
        const struct node *old = &dataflow.nodes[i];

        if (old->kind == NODE_LATER && is_same_time(old->first, node.first) &&
            is_same_time(old->second, node.second))
            return (struct time){i, b.delay};
    }
    if (dataflow.node_count >= MAX_NODES - MAX_SOURCES)
        return a;

    const Int index = add_node(node);

    comes_after(index, node.first);
    comes_after(index, node.second);
    return (struct time){index, b.delay};
}

static struct time issued(struct time inputs)
{
    return latest(inputs, at_dispatch);
}

/* `at_dispatch` stands for no input. Inputs are compared with the dispatch only where none of them
 * is sure to be later. Then the one that was read first is, as others are likeliest to share it. */
static struct time with_input(struct time inputs, struct time input)
{
    if (is_same_time(inputs, at_dispatch) || is_same_time(inputs, input))
        return input;
    if (is_same_time(input, at_dispatch))
        return inputs;
    if (is_never_before(inputs, at_dispatch) || is_never_before(input, at_dispatch))
        return latest(inputs, input);
    return inputs.node < input.node ? latest(issued(inputs), input) : latest(issued(input), inputs);
}

static void add_result(struct time time)
{
    Int kept = 0;

    for (Int i = 0; i < result_count; i++) {
        if (is_never_before(results[i], time))
            return;
    }
    for (Int i = 0; i < result_count; i++) {
        if (!is_never_before(time, results[i]))
            results[kept++] = results[i];
    }
    result_count = VG_MIN(kept + 1, MAX_RESULTS);
    results[result_count - 1] = time;
}

void dataflow_start_block(const IRSB *block)
{
    static Int room;

    if (block->tyenv->types_used > room) {
        room = 2 * block->tyenv->types_used;
        temporaries = VG_(realloc)(SIM_TOOL_NAME, temporaries, (SizeT)room * sizeof *temporaries);
    }
    VG_(memset)(temporaries, 0, (SizeT)block->tyenv->types_used * sizeof *temporaries);
    dataflow_start_run();
}

void dataflow_start_run(void)
{
    run_serial++;
    dataflow.is_deep = false;
    dataflow.start = dataflow.end = 0;
    dataflow.instruction_count = dataflow.node_count = dataflow.access_count = 0;
    source_count = result_count = 0;
    VG_(memset)(dataflow.busy, 0, sizeof dataflow.busy);
    VG_(memset)(dataflow.is_written, 0, sizeof dataflow.is_written);
    VG_(memset)(is_known, 0, sizeof is_known);
    VG_(memset)(access_nodes, 0, sizeof access_nodes);
    add_source((struct node){.kind = NODE_DISPATCH});
    current.loaded = at_dispatch;
}

bool dataflow_is_full(void)
{
    enum { MOST_ACCESSES_OF_AN_INSTRUCTION = 16 };

    return dataflow.access_count > MAX_RUN_ACCESSES - MOST_ACCESSES_OF_AN_INSTRUCTION ||
           dataflow.node_count > MAX_NODES / 2;
}

/* Negative for what is not timed: the flags, which few runs take from another, and the stack
 * pointer, which real cores keep ahead of pushes and pops. */
static Int register_at(Int offset)
{
    const Int integer = (offset - REGISTER_OFFSET(RAX)) / (Int)sizeof(ULong);

    if (offset >= REGISTER_OFFSET(RAX) && integer < INTEGER_REGISTERS)
        return integer == STACK_POINTER ? -1 : integer;
    if (offset >= ymm_offset(0) && offset < ymm_offset(16))
        return INTEGER_REGISTERS + (offset - ymm_offset(0)) / YMM_BYTES;
    return offset == GUEST_OFFSET(fp.x87) ? X87_REGISTER : -1;
}

static struct time read_register(Int offset)
{
    const Int index = register_at(offset);

    if (index < 0)
        return at_dispatch;
    if (!is_known[index])
        dataflow.registers[index] =
            (struct time){add_source((struct node){.kind = NODE_REGISTER, .index = index}), 0};
    is_known[index] = true;
    return dataflow.registers[index];
}

/* An instruction may write a register in parts. */
static void write_register(Int offset, struct time time)
{
    const Int index = register_at(offset);

    if (index < 0)
        return;
    time = issued(time);
    if (dataflow.is_written[index] && written_by[index] == current.serial)
        time = latest(time, dataflow.registers[index]);
    dataflow.registers[index] = time;
    dataflow.is_written[index] = is_known[index] = true;
    written_by[index] = current.serial;
    add_result(time);
}

static const struct temporary *temporary_of(const IRExpr *atom)
{
    const struct temporary *temporary =
        atom && atom->tag == Iex_RdTmp ? &temporaries[atom->Iex.RdTmp.tmp] : NULL;

    return temporary && temporary->run == run_serial ? temporary : NULL;
}

/* When the value is there for later instructions. */
static struct time result_time(const IRExpr *atom)
{
    const struct temporary *temporary = temporary_of(atom);

    if (!temporary)
        return at_dispatch;
    return temporary->latency == 0 ? temporary->inputs
                                   : delayed(issued(temporary->inputs), temporary->latency);
}

/* When it is there for the current one, whose own latency counts only once. */
static struct time input_time(const IRExpr *atom)
{
    const struct temporary *temporary = temporary_of(atom);

    return temporary && temporary->instruction == current.serial ? temporary->inputs
                                                                 : result_time(atom);
}

/* Calls visit(atom, context) for the operands of a flat expression. */
static void for_each_operand(const IRExpr *value, void (*visit)(const IRExpr *, void *),
                             void *context)
{
    switch (value->tag) {
    case Iex_Qop:
        visit(value->Iex.Qop.details->arg1, context);
        visit(value->Iex.Qop.details->arg2, context);
        visit(value->Iex.Qop.details->arg3, context);
        visit(value->Iex.Qop.details->arg4, context);
        break;
    case Iex_Triop:
        visit(value->Iex.Triop.details->arg1, context);
        visit(value->Iex.Triop.details->arg2, context);
        visit(value->Iex.Triop.details->arg3, context);
        break;
    case Iex_Binop:
        visit(value->Iex.Binop.arg1, context);
        visit(value->Iex.Binop.arg2, context);
        break;
    case Iex_Unop:
        visit(value->Iex.Unop.arg, context);
        break;
    case Iex_ITE:
        visit(value->Iex.ITE.cond, context);
        visit(value->Iex.ITE.iftrue, context);
        visit(value->Iex.ITE.iffalse, context);
        break;
    case Iex_CCall:
        for (IRExpr *const *argument = value->Iex.CCall.args; *argument; argument++)
            visit(*argument, context);
        break;
    case Iex_RdTmp:
        visit(value, context);
        break;
    default:
        break;
    }
}

static void mark_as_address(const IRExpr *atom, void *context)
{
    (void)context;
    if (atom && atom->tag == Iex_RdTmp)
        temporaries[atom->Iex.RdTmp.tmp].is_address = true;
}

static void add_input(const IRExpr *atom, void *inputs)
{
    *(struct time *)inputs = with_input(*(struct time *)inputs, input_time(atom));
}

void dataflow_start_instruction(const struct instruction *instruction, const IRSB *block, Int first,
                                Int end)
{
    current.serial++;
    current.operation = operation_of(instruction);
    current.latency = operation_costs[current.operation].latency;
    current.loaded = at_dispatch;

    /* Later instructions may share an address, which must not take this one's latency. */
    for (Int i = end - 1; i > first; i--) {
        const IRStmt *statement = block->stmts[i];
        const IRExpr *value = statement->tag == Ist_WrTmp ? statement->Ist.WrTmp.data : NULL;

        if (statement->tag == Ist_Store)
            mark_as_address(statement->Ist.Store.addr, NULL);
        else if (value && value->tag == Iex_Load)
            mark_as_address(value->Iex.Load.addr, NULL);
        else if (value && temporaries[statement->Ist.WrTmp.tmp].is_address)
            for_each_operand(value, mark_as_address, NULL);
    }
}

static void define(IRTemp name, struct time inputs, bool is_computed)
{
    struct temporary *temporary = &temporaries[name];

    *temporary =
        (struct temporary){inputs, is_computed && !temporary->is_address ? current.latency : 0,
                           current.serial, run_serial, temporary->is_address};
}

static bool is_vector_operation(void)
{
    return current.operation >= OP_FIRST_VECTOR;
}

/* The parts of one operand share a node. */
static void load(Int access)
{
    if (!access_nodes[access]) {
        const struct time issue = issued(input_time(dataflow.accesses[access].address));

        access_nodes[access] =
            add_source((struct node){.kind = NODE_LOAD, .index = access, .first = issue});
        comes_after(access_nodes[access], issue);
    }
    current.loaded =
        (struct time){access_nodes[access], is_vector_operation() ? VECTOR_LOAD_TICKS : LOAD_TICKS};
    add_result(current.loaded);
}

static void store(Int access, struct time data)
{
    if (access_nodes[access])
        return;

    const struct time issue = issued(input_time(dataflow.accesses[access].address));

    data = issued(data);
    access_nodes[access] = add_node((struct node){NODE_STORE, access, issue, data});
    add_result(data);
}

static void add_value(IRTemp name, const IRExpr *value)
{
    struct time inputs = at_dispatch;

    if (value->tag == Iex_Load) {
        define(name, current.loaded, false);
    } else if (value->tag == Iex_Get) {
        define(name, read_register(value->Iex.Get.offset), false);
    } else if (value->tag == Iex_RdTmp && temporary_of(value)) {
        temporaries[name] = *temporary_of(value);
    } else {
        for_each_operand(value, add_input, &inputs);
        define(name, inputs, true);
    }
}

/* A helper does the work of the whole instruction. */
static void add_call(const IRDirty *call, Int write)
{
    struct time inputs = current.loaded;

    for (IRExpr *const *argument = call->args; *argument; argument++)
        add_input(*argument, &inputs);
    for (Int i = 0; i < call->nFxState; i++) {
        if (call->fxState[i].fx != Ifx_Write)
            inputs = with_input(inputs, read_register(call->fxState[i].offset));
    }

    const struct time result = delayed(issued(inputs), current.latency);

    for (Int i = 0; i < call->nFxState; i++) {
        if (call->fxState[i].fx != Ifx_Read)
            write_register(call->fxState[i].offset, result);
    }
    if (call->tmp != IRTemp_INVALID)
        define(call->tmp, inputs, true);
    if (write >= 0)
        store(write, result);
}

void dataflow_add_statement(const IRStmt *statement, Int read, Int write)
{
    if (read >= 0)
        load(read);
    switch (statement->tag) {
    case Ist_WrTmp:
        add_value(statement->Ist.WrTmp.tmp, statement->Ist.WrTmp.data);
        break;
    case Ist_Put:
        if (register_at(statement->Ist.Put.offset) >= 0)
            write_register(statement->Ist.Put.offset, result_time(statement->Ist.Put.data));
        break;
    case Ist_LoadG:
        define(statement->Ist.LoadG.details->dst, current.loaded, false);
        break;
    case Ist_CAS:
        define(statement->Ist.CAS.details->oldLo, current.loaded, true);
        if (write >= 0)
            store(write, delayed(current.loaded, current.latency));
        break;
    case Ist_Store:
    case Ist_StoreG:
        if (write >= 0)
            store(write,
                  result_time(statement->tag == Ist_Store ? statement->Ist.Store.data
                                                          : statement->Ist.StoreG.details->data));
        break;
    case Ist_Dirty:
        add_call(statement->Ist.Dirty.details, write);
        break;
    default:
        break;
    }
}

void dataflow_add_prefetch(Int access, const struct memory_operand *operand)
{
    const unsigned registers[] = {operand->base, operand->index};
    struct time inputs = at_dispatch;

    for (Int i = 0; i < 2; i++) {
        if (registers[i] < NO_REGISTER)
            inputs = with_input(inputs, read_register(integer_offset(registers[i])));
    }
    add_node((struct node){.kind = NODE_PREFETCH, .index = access, .first = issued(inputs)});
    dataflow.busy[UNIT_LOAD] += LOAD_BUSY_TICKS;
}

void dataflow_end_instruction(bool loads, bool stores)
{
    const bool is_vector = is_vector_operation();

    for (Int unit = 0; unit < UNIT_COUNT; unit++)
        dataflow.busy[unit] += operation_costs[current.operation].busy[unit];
    if (current.operation == OP_STRING_STEP)
        return;
    dataflow.instruction_count++;
    dataflow.busy[UNIT_DISPATCH] += DISPATCH_TICKS;
    if (loads)
        dataflow.busy[UNIT_LOAD] += is_vector ? VECTOR_LOAD_BUSY_TICKS : LOAD_BUSY_TICKS;
    if (stores)
        dataflow.busy[UNIT_STORE] += is_vector ? VECTOR_STORE_BUSY_TICKS : STORE_BUSY_TICKS;
}

void dataflow_end_run(enum run_end end, const IRExpr *decider)
{
    dataflow.run_end = end;
    dataflow.resolved = issued(result_time(decider));
    dataflow.done = result_count > 0 ? results[0] : at_dispatch;
    for (Int i = 1; i < result_count; i++)
        dataflow.done = latest(dataflow.done, results[i]);
}

Int dataflow_dispatch_ticks(const struct dataflow *run)
{
    Int ticks = 0;

    for (Int unit = 0; unit < UNIT_FIRST_DIVIDER; unit++)
        ticks = VG_MAX(ticks, run->busy[unit]);
    return ticks;
}

static struct time mapped(const struct time *map, struct time time)
{
    return delayed(map[time.node], time.delay);
}

/* Builds the nodes of `run` again, for the case that the `early` registers are ready by its
 * dispatch. Gives those of them that are then ready by the next dispatch too. */
static register_set rebuild(const struct dataflow *run, register_set early)
{
    static struct time map[MAX_NODES];

    dataflow.node_count = source_count = 0;
    add_source(run->nodes[DISPATCH_NODE]);
    for (Int i = 1; i < run->node_count; i++) {
        struct node node = run->nodes[i];

        node.first = mapped(map, node.first);
        node.second = mapped(map, node.second);
        if (node.kind == NODE_REGISTER) {
            map[i] = early >> node.index & 1 ? at_dispatch : (struct time){add_source(node), 0};
        } else if (node.kind == NODE_LATER) {
            map[i] = latest(node.first, node.second);
        } else if (node.kind == NODE_LOAD) {
            map[i] = (struct time){add_source(node), 0};
            comes_after(map[i].node, node.first);
        } else {
            add_node(node);
        }
    }
    dataflow.done = mapped(map, run->done);
    for (Int i = 0; i < TIMED_REGISTERS; i++) {
        if (!run->is_written[i])
            continue;

        const struct time time = dataflow.registers[i] = mapped(map, run->registers[i]);

        if (time.node != DISPATCH_NODE || time.delay > dataflow_dispatch_ticks(run))
            early &= ~((register_set)1 << i);
        dataflow.is_written[i] = !(early >> i & 1);
    }
    return early;
}

register_set dataflow_make_steady(void)
{
    static struct dataflow run;
    register_set early = 0;
    register_set assumed;

    VG_(memcpy)(&run, &dataflow, sizeof run);
    for (Int i = 0; i < TIMED_REGISTERS; i++)
        early |= (register_set)is_known[i] << i;
    do
        early = rebuild(&run, assumed = early);
    while (early != assumed);
    dataflow.run_end = END_PLAIN;
    return early;
}
