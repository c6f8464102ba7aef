/* SPDX-License-Identifier: GPL-2.0-or-later
 * Where translated code finds a thread's registers. Valgrind keeps room for two shadow copies after
 * them, which it passes on to new threads and saves around signal handlers. */
#ifndef PAPISIM_GUEST_H
#define PAPISIM_GUEST_H

#include "decode.h"
#include "ir.h"

#include <libvex_guest_amd64.h>

enum { YMM_COUNT = 16, YMM_BYTES = 32, X87_STATE_BYTES = 108, MAX_RUN_ACCESSES = 64 };

struct guest {
    VexGuestAMD64State registers;

    /* What Valgrind does not keep of the floating-point units. All zero is their first state. */
    struct fp_state {
        UInt mxcsr_changes; /* The control bits that differ from the default, but for rounding. */
        UInt has_used_x87;
        UChar x87[X87_STATE_BYTES]; /* As fnsave writes it. */
    } fp;

    Addr addresses[MAX_RUN_ACCESSES]; /* Of the current run's data accesses, for the model. */
    Addr target;                      /* Of its indirect branch. */
};

_Static_assert(sizeof(struct guest) <= 2 * sizeof(VexGuestAMD64State), "it fits the first shadow");

#define GUEST_OFFSET(member) ((Int)offsetof(struct guest, member))
#define REGISTER_OFFSET(name) GUEST_OFFSET(registers.guest_##name)

enum { FLAGS_OFFSET = REGISTER_OFFSET(CC_OP), FLAGS_BYTES = 4 * sizeof(ULong) };

static inline Int integer_offset(UInt number)
{
    return REGISTER_OFFSET(RAX) + (Int)(number * sizeof(ULong));
}

static inline Int ymm_offset(UInt number)
{
    return REGISTER_OFFSET(YMM0) + (Int)number * YMM_BYTES;
}

/* Negative if the offset is not in the low half of a vector register. */
static inline Int xmm_number_at(Int offset)
{
    const Int from_first = offset - ymm_offset(0);
    const bool is_inside = from_first >= 0 && from_first < YMM_COUNT * YMM_BYTES;

    return is_inside && from_first % YMM_BYTES < YMM_BYTES / 2 ? from_first / YMM_BYTES : -1;
}

static inline bool is_low_lane(Int offset)
{
    return xmm_number_at(offset) >= 0 && (offset - ymm_offset(0)) % YMM_BYTES == 0;
}

static inline struct instruction decode_marked(const IRStmt *mark)
{
    return decode((const uint8_t *)mark->Ist.IMark.addr, mark->Ist.IMark.len);
}

static inline Addr address_after(const IRStmt *mark)
{
    return mark->Ist.IMark.addr + mark->Ist.IMark.len;
}

/* Computes the address from the registers. `next` is the address of the next instruction. */
IRExpr *guest_operand_address(IRSB *out, const struct memory_operand *operand, Addr next);

/* Drops the instructions from the one whose mark is at `index`, and jumps to it instead. */
void guest_end_block_before(IRSB *block, Int index);

/* Gives the thread the floating-point state with which Linux starts a signal handler. */
void guest_reset_fp(ThreadId id);

#endif
