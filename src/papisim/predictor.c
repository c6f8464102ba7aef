/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "predictor.h"

#include "host.h"

enum { SHORT_STREAK = 12, LONGEST_STREAK = 63, STREAK_MULTIPLIER = 0x2b5 };

void predictor_init(struct core *core)
{
    enum { SUREST = 3 };

    core->history = 1; /* 0 is for a long streak. */
    for (UInt i = 0; i <= HISTORY_BITS; i++)
        core->streak_hashes[i] = VG_MIN(i, LONGEST_STREAK) * STREAK_MULTIPLIER;
    for (UInt i = 0; i < PREDICTOR_CASES; i++) {
        const UInt confidence = i / 2;
        const UInt next =
            i % 2 ? confidence + (confidence < SUREST) : confidence - (confidence > 0);
        const bool is_wrong = confidence / 2 != i % 2;

        core->case_confidences[i] = (UChar)(2 * next);
        core->case_growths[false][i] = 1 + (is_wrong ? MISPREDICTED : 0);
        core->case_growths[true][i] = core->case_growths[false][i] + STAYED;
        core->case_penalties[i] = is_wrong ? MISPREDICTION_TICKS : -__builtin_inf();
    }
}

/* The index is that of gshare, mixed with the number of usual outcomes in a row. So the end of a
 * short loop is foreseen. */
static void emit_history(struct code *code, bool is_unusual)
{
    emit(code, MOV_64, RCX, IN_CORE(history));
    emit(code, LEA_64, RCX, indexed(at(RCX, is_unusual), RCX, 0));
    emit(code, STORE_64, RCX, IN_CORE(history));
    if (!is_unusual) {
        if (!host.has_avx2) /* Without BMI1, a count of zeroes needs a one. */
            emit_constant(code, BTS_CONSTANT_64, in_register(RCX), LONGEST_STREAK);
        emit(code, TZCNT_64, VALUE, in_register(RCX));
        emit(code, XOR_32, RCX, indexed(IN_CORE(streak_hashes), VALUE, 2));
    }
    emit_constant(code, AND_CONSTANT_32, in_register(RCX), PREDICTOR_ENTRIES - 1);
    emit(code, STORE_64, RCX, IN_CORE(history_hash));
}

static Int hash_of(struct branch branch)
{
    return (Int)((UInt)branch.address * HINT_MULTIPLIER >> 16) % PREDICTOR_ENTRIES;
}

/* Gives the branch's confidence after the present history. */
static struct operand emit_look_up(struct code *code, struct branch branch)
{
    emit(code, MOV_32, INDEX, IN_CORE(history_hash));
    emit_constant(code, XOR_CONSTANT_32, in_register(INDEX), hash_of(branch));
    return indexed(IN_CORE(confidences), INDEX, 0);
}

/* It has no branch itself, since that would be as hard to predict as the program's. */
void predictor_emit_training(struct code *code, struct branch branch)
{
    const bool is_unusual = branch.is_unusual;
    const struct operand confidence = emit_look_up(code, branch);

    emit_history(code, is_unusual);
    emit(code, MOVZX_8, VALUE, confidence);
    emit(code, MOVSD, PENALTY_XMM, indexed(IN_CORE_ARRAY(case_penalties, is_unusual), VALUE, 3));
    emit(code, MOVZX_8, RCX, indexed(IN_CORE_ARRAY(case_confidences, is_unusual), VALUE, 0));
    emit(code, STORE_8, RCX, confidence);
    emit(code, MOV_64, VALUE,
         indexed(IN_CORE_ARRAY(case_growths[0], branch.stays * PREDICTOR_CASES + is_unusual), VALUE,
                 3));
}

UInt predictor_emit_test_of_streak(struct code *code, enum streak streak)
{
    if (streak == STREAK_ENDLESS)
        emit_constant(code, CMP_CONSTANT_64, IN_CORE(history), 0);
    else
        emit_constant(code, TEST_CONSTANT_64, IN_CORE(history), (1 << SHORT_STREAK) - 1);
    return emit_jump(code, IF_EQUAL);
}

static void emit_test_of_confidence(struct code *code, struct operand confidence, UInt training)
{
    emit(code, MOVZX_8, VALUE, confidence);
    emit(code, TEST_64, VALUE, in_register(VALUE));
    aim_jump(code, emit_jump(code, IF_NOT_EQUAL), training);
}

void predictor_emit_foreseen(struct code *code, struct branch branch, UInt training)
{
    emit_test_of_confidence(code, emit_look_up(code, branch), training);
    emit_history(code, false);
}

void predictor_emit_deep_in_loop(struct code *code, struct branch branch, UInt training)
{
    const Int streak_hash = LONGEST_STREAK * STREAK_MULTIPLIER % PREDICTOR_ENTRIES;

    emit_test_of_confidence(code, IN_CORE_ARRAY(confidences, hash_of(branch) ^ streak_hash),
                            training);
    emit(code, MOVSD, PENALTY_XMM, IN_CORE(case_penalties));
}

/* What the branch did after the same few branches, or else what it did last. */
void predictor_predict_target(struct core *core, Addr target, Addr branch, moment resolved)
{
    const ULong history = (core->target_history & 0xffff) << 8 | (core->history & 0xff);
    const ULong mixed = (history << 32 ^ branch) * 0x9e3779b97f4a7c15U;
    struct target *by_history = &core->targets[(mixed >> 48) % TARGET_ENTRIES];
    struct target *by_branch = &core->targets[branch % TARGET_ENTRIES];
    const bool knows_history = by_history->branch == mixed;

    if (target != (knows_history ? by_history->after_history : by_branch->latest)) {
        pending.of[SIM_TARGET_MISSES]++;
        core->dispatch = later(core->dispatch, resolved + MISPREDICTION_TICKS);
        by_history->branch = mixed;
        by_history->after_history = target;
    }
    by_branch->latest = target;
    core->target_history = core->target_history << 4 | target * 0x9e3779b97f4a7c15U >> 60;
}
