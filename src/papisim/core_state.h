/* SPDX-License-Identifier: GPL-2.0-or-later
 * The state of a thread's modelled core. The code that compile.c generates works on it, and calls
 * the functions of memory.h for what is rare. */
#ifndef PAPISIM_CORE_STATE_H
#define PAPISIM_CORE_STATE_H

#include "cache.h"
#include "costs.h"

/* Ticks since the thread began. They are whole numbers, so sums are exact; and doubles, since SSE2
 * has an instruction for the later of two. */
typedef double moment;

/* The compiler would make a branch of some of these, which is hard to predict. */
ALWAYS_INLINE moment later(moment a, moment b)
{
#ifdef __AVX2__
    __asm__("vmaxsd %2, %1, %0" : "=x"(a) : "%x"(a), "xm"(b));
#else
    __asm__("maxsd %1, %0" : "+x"(a) : "xm"(b));
#endif
    return a;
}

enum {
    TIMED_REGISTERS = 33, /* The integer ones, the vector ones, and the x87 stack as one. */
    WINDOW_SLOTS = 16,
    SLOT_POSITION_BITS = 10,
    LINE_WORDS = 8,
    HINT_BITS = 11,
    HINT_BYTES = 64,
    FIRST_HINTS = 2048,
    PAGE_HINTS = 1024,
    SITES = 256,
    SOFTWARE_PREFETCHES = 2048,
    PREDICTOR_ENTRIES = 1 << 14,
    PREDICTOR_CASES = 8,
    HISTORY_BITS = 64,
    TARGET_ENTRIES = 1 << 10,
    ADDRESS_ARGUMENTS = 3,
    SMALL_NUMBERS = 512,
    MAX_NODES = 1024
};

/* A run's counter has a field for its executions, one for those that stayed and one for its
 * mispredictions. Each holds more than a time slice can add. */
enum { COUNTER_FIELD_BITS = 21, STAYED = 1 << COUNTER_FIELD_BITS };

#define MISPREDICTED ((ULong)STAYED << COUNTER_FIELD_BITS)

#define NOWHERE (1UL << 63)

/* An entry of a TLB. It was last used at `used_at`, or when one of its lines in L1 was. */
struct page {
    Addr address;
    ULong used_at;
    UInt line_count;
    UInt latest_miss; /* Its number. */
    Addr latest_missed_address;
};

/* A way of L1. 0 is the address of an empty one: nothing is ever mapped there. */
struct line {
    Addr address;         /* With NOWHERE while the TLB lacks the page, so that no hint finds it. */
    struct page *page;    /* NULL if the TLB has dropped it. */
    UInt previous_number; /* Of the line that it held before. */
    bool is_dirty;
    ULong used_at;
};

/* From when a load of each word of a line takes no longer than a hit. This is kept apart from the
 * line, so that the search of a set touches little of the host's cache. */
struct line_words {
    moment ready[LINE_WORDS];
};

/* Where a line is, in bytes from the start of its core. Its words are twice as far. */
typedef UInt line_offset;

_Static_assert(sizeof(struct line_words) == 2 * sizeof(struct line), "offsets are doubled");

/* The way into the caches for data, or for instructions. */
struct port {
    struct line *lines;
    struct page *pages;
    UWord line_ways, line_sets, page_ways, page_sets;
    /* Where a line probably is, by a hash of its address. With it most hits need no search. */
    line_offset hints[1 << HINT_BITS];
    struct page *page_hints[PAGE_HINTS];
};

/* The hash scatters arrays that lie a power of two apart. */
#define HINT_MULTIPLIER 0x9e3779b1U

ALWAYS_INLINE UInt hint_of(Addr address)
{
    return (UInt)address / HINT_BYTES * HINT_MULTIPLIER >> (32 - HINT_BITS);
}

/* The lines of both ports follow it, and then the words of those for data. */
struct core {
    struct line no_line; /* What a hint of 0 finds. */

    moment dispatch; /* When the next instruction enters the window. This is the core's clock. */
    moment retired;  /* When all that have entered it are done. */
    /* Grows with each instruction. It says which slot of `window` is the current one, and orders
     * the uses of lines. */
    ULong position;
    /* Of the latest run, or of a steady loop. A run with the same mark has nothing to fetch: its
     * lines can't miss, and their order stays. */
    Long mark;
    moment divider_free[UNIT_COUNT - UNIT_FIRST_DIVIDER];
    /* These two are for generated code, while it makes a call. */
    Addr saved_addresses[ADDRESS_ARGUMENTS];
    moment saved_xmms[16];

    moment ready[TIMED_REGISTERS];
    moment window[2 * WINDOW_SLOTS]; /* A ring of what `retired` was. */

    /* The branch predictors. A case is twice a confidence, plus 1 for an unusual outcome. */
    ULong history, history_hash;
    UInt streak_hashes[HISTORY_BITS + 1];   /* By the number of usual outcomes in a row. */
    ULong case_growths[2][PREDICTOR_CASES]; /* Of a run's counter, if it leaves and if it stays. */
    moment case_penalties[PREDICTOR_CASES];
    UChar case_confidences[PREDICTOR_CASES]; /* Twice the next one. */
    UChar confidences[PREDICTOR_ENTRIES];    /* Doubled too. From 2 up they predict "unusual". */
    ULong target_history;
    struct target {
        Addr latest;
        Addr branch, after_history;
    } targets[TARGET_ENTRIES];

    /* The misses in flight. */
    moment path_free, waited_until;
    moment fill_buffer_free[FILL_BUFFERS], walker_free[PAGE_WALKERS];
    moment bank_free[BANKS];
    UInt miss_count, fill_count, walk_count;
    struct site {
        Addr latest_miss;
        Long stride;
    } sites[SITES];
    struct software_prefetch {
        Addr line;
        moment issue;
    } software_prefetches[SOFTWARE_PREFETCHES];

    struct port data, code;
    /* Hints for data by the low bits of the address, which are tried before those by its hash. */
    line_offset first_hints[FIRST_HINTS];
    /* For narrow accesses deep in a loop these take their place: the latest line of each site. */
    line_offset site_hints[SITES];
    struct cache l2;
    /* Of reads and of writes, by the level that had the line, until memory_collect(). */
    ULong usual_misses[2][LEVEL_COUNT];

    /* Totals, and what core_collect() has handed on of them. */
    moment waited_for_reads, waited_for_writes;
    ULong instructions;
    struct sim_counts collected;

    moment numbers[SMALL_NUMBERS]; /* Each is its index: SSE has no immediate operands. */
    moment scratch[MAX_NODES];
    moment run_begin; /* If counts are attributed: what `dispatch` was before the current run. */
};

ALWAYS_INLINE struct line *line_at(struct core *core, line_offset offset)
{
    return (struct line *)((UChar *)core + offset);
}

ALWAYS_INLINE line_offset offset_of_line(const struct core *core, const struct line *line)
{
    return (line_offset)((Addr)line - (Addr)core);
}

ALWAYS_INLINE struct line_words *words_of(struct core *core, const struct line *line)
{
    return (struct line_words *)(2 * (Addr)line - (Addr)core);
}

#endif
