/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "look_ups.h"

#include "attribution.h"
#include "host.h"
#include "usual_caches.h"

enum { WORD_OFFSETS = (LINE_WORDS - 1) * sizeof(moment) };

void look_ups_start(struct look_ups *look_ups, struct code *code, const struct dataflow *run)
{
    look_ups->code = code;
    look_ups->run = run;
    look_ups->latest_access = NULL;
    look_ups->positions_used = look_ups->detour_count = 0;
}

/* Negative if the address is not one of the arguments. */
static Int argument_of(const struct dataflow *run, const struct access *access)
{
    Int argument = run->argument_count - 1;

    while (argument >= 0 && !eqIRAtom(run->arguments[argument], access->address))
        argument--;
    return argument;
}

static void emit_address(const struct look_ups *look_ups, enum host_register reg,
                         const struct access *access)
{
    const Int argument = argument_of(look_ups->run, access);

    if (access->address->tag == Iex_Const)
        emit_set(look_ups->code, reg, access->address->Iex.Const.con->Ico.U64);
    else if (argument >= 0)
        emit(look_ups->code, MOV_64, reg, in_register(address_registers[argument]));
    else
        emit(look_ups->code, MOV_64, reg,
             at(GUEST, (SizeT)GUEST_OFFSET(addresses) + (SizeT)access->slot * sizeof(Addr)));
}

static UInt reach_of(const struct access *access)
{
    return (UInt)VG_MIN(access->bytes, VG_MIN(machine.line_bytes, 128)) - 1;
}

/* Such an access is nearly always aligned. Then one test shows that it lies in the line, and that
 * its offset there needs no rounding. */
static bool is_word(const struct access *access)
{
    return access->bytes == sizeof(moment) && machine.line_bytes == sizeof(struct line_words);
}

/* Compares the offset in WORD with the last at which the access lies in LINE, and gives a jump. */
static UInt emit_test_of_offset(struct code *code, const struct access *access,
                                enum condition condition)
{
    emit_constant(code, CMP_CONSTANT_64, in_register(WORD),
                  (Int)(machine.line_bytes - 1 - reach_of(access)));
    return emit_jump(code, condition);
}

static void emit_rounding_to_word(struct code *code)
{
    emit_constant(code, AND_CONSTANT_32, in_register(WORD),
                  (Int)(machine.line_bytes - 1) & WORD_OFFSETS);
}

/* Leaves the address in WORD. */
static struct operand emit_first_hint(const struct look_ups *look_ups, const struct access *access)
{
    struct code *code = look_ups->code;

    emit_address(look_ups, WORD, access);
    /* Wider accesses leave their line too soon. */
    if (look_ups->run->is_deep && access->bytes <= sizeof(double))
        return IN_CORE_ARRAY(site_hints, access->kind.site);
    if (access->address->tag == Iex_Const)
        return IN_CORE_ARRAY(first_hints,
                             access->address->Iex.Const.con->Ico.U64 / HINT_BYTES % FIRST_HINTS);
    emit(code, MOV_32, INDEX, in_register(WORD));
    emit_constant(code, SHR_CONSTANT_32, in_register(INDEX), __builtin_ctz(HINT_BYTES));
    emit_constant(code, AND_CONSTANT_32, in_register(INDEX), FIRST_HINTS - 1);
    return indexed(IN_CORE(first_hints), INDEX, 2);
}

/* If it comes right after the other, such an access can't miss, and changes no order. */
static bool is_covered_by(const struct access *access, const struct access *other)
{
    return eqIRAtom(other->address, access->address) && access->bytes <= other->bytes;
}

/* Whether the access writes, or one of the next that need no look-up. */
static bool is_written_to(const struct dataflow *run, const struct node *first)
{
    for (const struct node *node = first; node < run->nodes + run->node_count; node++) {
        if (!is_access(node))
            continue;
        if (node->kind == NODE_PREFETCH ||
            !is_covered_by(&run->accesses[node->index], &run->accesses[first->index]))
            break;
        if (node->kind == NODE_STORE)
            return true;
    }
    return false;
}

/* Sets the arguments for the address and the moment of issue, and gives what the call must keep. */
static struct live_registers emit_start_of_access(const struct look_ups *look_ups,
                                                  struct look_up look_up)
{
    const struct dataflow *run = look_ups->run;
    struct live_registers live = {.xmms = look_up.live_xmms & ~(1U << DISPATCH_XMM)};

    for (const struct node *node = look_up.node; node < run->nodes + run->node_count; node++) {
        const Int argument = is_access(node) ? argument_of(run, &run->accesses[node->index]) : -1;

        if (argument >= 0)
            live.addresses |= 1U << argument;
    }
    emit_start_of_call(look_ups->code, live);
    emit_moment(look_ups->code, WORK_XMM, look_up.issue, look_up.node->first.delay);
    emit_address(look_ups, RSI, &run->accesses[look_up.node->index]);
    return live;
}

static void emit_end_of_access(struct code *code, Addr function, struct live_registers live)
{
    emit_end_of_call(code, function, live);
    emit(code, MOV_64, POSITION, IN_CORE(position));
    emit(code, MOVSD, DISPATCH_XMM, IN_CORE(dispatch));
}

static void emit_look_up(struct look_ups *look_ups, struct look_up look_up,
                         const struct access *access)
{
    struct code *code = look_ups->code;
    struct detour detour = {.look_up = look_up, .position = look_ups->positions_used};

    emit(code, MOV_32, LINE, emit_first_hint(look_ups, access));
    emit(code, SUB_64, WORD, IN_LINE(address));
    if (is_word(access)) {
        emit_constant(code, TEST_CONSTANT_64, in_register(WORD), ~WORD_OFFSETS);
        detour.resume = detour.jump = emit_jump(code, IF_NOT_EQUAL);
    } else {
        detour.resume = detour.jump = emit_test_of_offset(code, access, IF_ABOVE);
        emit_rounding_to_word(code);
    }
    if (detour.position > 0)
        emit(code, LEA_64, VALUE, at(POSITION, (SizeT)detour.position));
    emit(code, STORE_64, detour.position > 0 ? VALUE : POSITION, IN_LINE(used_at));
    if (is_written_to(look_ups->run, look_up.node))
        emit_constant(code, MOV_CONSTANT_8, IN_LINE(is_dirty), true);
    emit(code, LEA_64, WORD, indexed(at(WORD, 0), LINE, 1));
    look_ups->detours[look_ups->detour_count++] = detour;
    look_ups->positions_used += 2;
}

void look_ups_emit(struct look_ups *look_ups, struct look_up look_up)
{
    const struct access *access = &look_ups->run->accesses[look_up.node->index];

    if (look_up.node->kind == NODE_PREFETCH) {
        emit_end_of_access(look_ups->code, (Addr)memory_prefetch,
                           emit_start_of_access(look_ups, look_up));
        look_ups->latest_access = NULL;
    } else if (!look_ups->latest_access || !is_covered_by(access, look_ups->latest_access)) {
        emit_look_up(look_ups, look_up, access);
        look_ups->latest_access = access;
    }
}

static Addr accessor_for(const struct access *access)
{
    if (access->charged)
        return (Addr)charge_access;
    return (Addr)(host.has_avx2 ? usual_accessor_for(access->kind) : memory_access);
}

/* Leaves the line in LINE. */
static void emit_search(const struct look_ups *look_ups, const struct detour *detour,
                        const struct access *access)
{
    struct code *code = look_ups->code;
    const struct live_registers live = emit_start_of_access(look_ups, detour->look_up);
    union {
        struct access_kind kind;
        UInt bits;
    } argument = {access->kind};

    argument.kind.reach = (UChar)reach_of(access);
    emit_set(code, RDX, argument.bits);
    emit(code, LEA_64, RCX, at(POSITION, (SizeT)detour->position));
    if (access->charged)
        emit_set(code, R8, (Addr)access->charged);
    emit_end_of_access(code, accessor_for(access), live);
    emit(code, SUB_64, LINE, in_register(CORE));
}

static void emit_detour(const struct look_ups *look_ups, const struct detour *detour)
{
    const struct access *access = &look_ups->run->accesses[detour->look_up.node->index];
    struct code *code = look_ups->code;

    aim_jump(code, detour->jump, code->size);

    const UInt is_unaligned = is_word(access) ? emit_test_of_offset(code, access, IF_NOT_ABOVE) : 0;

    emit_address(look_ups, WORD, access);
    emit(code, MOV_32, LINE, in_register(WORD));
    emit_constant(code, SHR_CONSTANT_32, in_register(LINE), __builtin_ctz(HINT_BYTES));
    emit_multiply_32(code, LINE, HINT_MULTIPLIER);
    emit_constant(code, SHR_CONSTANT_32, in_register(LINE), 32 - HINT_BITS);
    emit(code, MOV_32, LINE, indexed(IN_CORE(data.hints), LINE, 2));
    emit(code, SUB_64, WORD, IN_LINE(address));

    const UInt is_there = emit_test_of_offset(code, access, IF_NOT_ABOVE);

    emit_search(look_ups, detour, access);
    aim_jump(code, is_there, code->size);
    emit(code, STORE_32, LINE, emit_first_hint(look_ups, access));
    if (is_word(access)) {
        aim_jump(code, is_unaligned, code->size);
        emit_rounding_to_word(code);
    }
    aim_jump(code, emit_jump(code, ALWAYS), detour->resume);
}

void look_ups_emit_detours(const struct look_ups *look_ups)
{
    for (Int i = 0; i < look_ups->detour_count; i++)
        emit_detour(look_ups, &look_ups->detours[i]);
}
