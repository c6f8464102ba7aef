/* SPDX-License-Identifier: GPL-2.0-or-later
 * What follows a look into L1 and the TLB: the searches of the outer caches, write-backs, and the
 * time that a miss takes. Prefetching changes only that time, so the misses are those of plain LRU
 * caches. All of it is inline, since it is compiled once for each shape of caches. */
#ifndef PAPISIM_MISS_H
#define PAPISIM_MISS_H

#include "port.h"

/* What all threads share. */
extern struct outer_levels {
    struct cache l3;
    struct line_cost {
        moment latency, read, write, lone_read;
    } costs[LEVEL_COUNT];
} outer;

void miss_init(const struct sim_machine *geometry);

/* The geometry as a function knows it when it is compiled. 0 ways stand for any cache. */
struct shape {
    UInt line_shift;
    UWord l1_ways, l2_ways, l3_ways;
};

/* A dirty line goes to the next level that has it. Gives the time for which it occupies the path.
 */
ALWAYS_INLINE moment write_back(struct core *core, struct shape shape, enum level from, UWord line)
{
    if (from == LEVEL_L1) {
        pending.of[SIM_L1_WRITE_BACKS]++;
        if (cache_takes_write_back(&core->l2, line, shape.l2_ways))
            return outer.costs[LEVEL_L2].write;
    }
    if (from <= LEVEL_L2) {
        pending.of[SIM_L2_WRITE_BACKS]++;
        if (cache_takes_write_back(&outer.l3, line, shape.l3_ways))
            return outer.costs[LEVEL_L3].write;
    }
    pending.of[SIM_L3_WRITE_BACKS]++;
    return outer.costs[LEVEL_MEMORY].write;
}

ALWAYS_INLINE bool is_within(Long distance, UWord reach)
{
    return (UWord)distance + reach <= 2 * reach;
}

enum pattern { IN_STREAM, AT_STRIDE, UNFORESEEN };

/* The prefetchers follow the misses of each instruction, and those in each page. */
ALWAYS_INLINE enum pattern pattern_of(struct core *core, struct shape shape, struct site *site,
                                      struct page *page, Addr address)
{
    const UWord near = (UWord)STREAM_LINES << shape.line_shift;
    const Long stride = (Long)(address - site->latest_miss);
    enum pattern pattern = UNFORESEEN;

    if (LIKELY(is_within(stride, near)) ||
        (is_within((Long)(address - page->latest_missed_address), near) &&
         core->miss_count - page->latest_miss < RECENT_MISSES))
        pattern = IN_STREAM;
    else if (stride == site->stride && is_within(stride, LONGEST_STRIDE_BYTES))
        pattern = AT_STRIDE;
    *site = (struct site){address, stride};
    page->latest_missed_address = address;
    page->latest_miss = ++core->miss_count;
    return pattern;
}

/* A line that L1 lacks, and the way that it gets there. */
struct miss {
    struct line *line;
    UWord number;
    UWord dirty_victim; /* Its number, or 0 if there is none. */
    enum pattern pattern;
    bool misses_tlb;
    moment bank_busy;
};

ALWAYS_INLINE struct miss miss_of(struct core *core, struct shape shape, struct port_outcome found,
                                  Addr address, UChar site)
{
    enum { BOTH = BANK_READ_TICKS + BANK_WRITE_TICKS };
    static const moment bank_costs[2][2] = {
        {BANK_READ_TICKS, BOTH},
        {(moment)BANK_READ_TICKS / NARROW_MISSES_PER_MISS, (moment)BOTH / NARROW_MISSES_PER_MISS}};

    return (struct miss){
        found.line,         address >> shape.line_shift,
        found.dirty_victim, pattern_of(core, shape, &core->sites[site], found.page, address),
        found.misses_tlb,   bank_costs[found.misses_narrowly][found.dirty_victim != 0]};
}

/* Where a line has come from, and for how long it and its victims occupy the path. */
struct fill {
    enum level level;
    moment busy;
};

/* A non-temporal store has no need of what memory holds. */
ALWAYS_INLINE struct fill fill(struct core *core, struct shape shape, const struct miss *miss,
                               bool needs_old_bytes)
{
    moment busy = miss->dirty_victim ? write_back(core, shape, LEVEL_L1, miss->dirty_victim) : 0;
    const struct cache_outcome in_l2 = cache_access(&core->l2, miss->number, shape.l2_ways);

    if (!in_l2.misses)
        return (struct fill){LEVEL_L2, busy + outer.costs[LEVEL_L2].read};

    const struct cache_outcome in_l3 = cache_access(&outer.l3, miss->number, shape.l3_ways);

    if (in_l3.dirty_victim)
        busy += write_back(core, shape, LEVEL_L3, in_l3.dirty_victim);
    if (in_l2.dirty_victim)
        busy += write_back(core, shape, LEVEL_L2, in_l2.dirty_victim);
    if (!in_l3.misses)
        return (struct fill){LEVEL_L3, busy + outer.costs[LEVEL_L3].read};
    return (struct fill){LEVEL_MEMORY,
                         needs_old_bytes ? busy + outer.costs[LEVEL_MEMORY].read : busy};
}

ALWAYS_INLINE moment walk_page_table(struct core *core, moment start)
{
    moment *walker = &core->walker_free[core->walk_count++ % PAGE_WALKERS];

    return *walker = later(*walker, start) + PAGE_WALK_TICKS;
}

ALWAYS_INLINE struct software_prefetch *software_prefetch_of(struct core *core, struct shape shape,
                                                             Addr address)
{
    return &core->software_prefetches[hint_of(address >> shape.line_shift << 6) %
                                      SOFTWARE_PREFETCHES];
}

/* When the line is in L1. A foreseen miss waits only in the queues that bound the
 * bandwidth. Any other takes its full latency, and overlaps with as many as there are buffers. */
ALWAYS_INLINE moment arrival_of(struct core *core, struct shape shape, const struct miss *miss,
                                struct fill from, moment issue)
{
    const moment earliest = core->dispatch - PREFETCH_LEAD_TICKS;
    moment *bank = &core->bank_free[miss->number % BANKS];

    if (UNLIKELY(miss->pattern != IN_STREAM))
        from.busy += outer.costs[from.level].lone_read;
    core->path_free = later(earliest, core->path_free) + from.busy;
    *bank = later(earliest, *bank) + miss->bank_busy;

    const moment moved = later(core->path_free, *bank);

    if (LIKELY(miss->pattern != UNFORESEEN))
        return miss->misses_tlb ? later(moved, walk_page_table(core, earliest)) : moved;

    const Addr start = miss->number << shape.line_shift;
    const struct software_prefetch *prefetch = software_prefetch_of(core, shape, start);
    moment *buffer = &core->fill_buffer_free[core->fill_count++ % FILL_BUFFERS];
    moment begin = prefetch->line == start ? prefetch->issue : issue;

    if (miss->misses_tlb)
        begin = walk_page_table(core, begin);
    *buffer = later(later(*buffer, begin) + outer.costs[from.level].latency, moved);
    return *buffer;
}

/* The time in which the window is full, and its oldest instruction waits for this access alone. */
ALWAYS_INLINE void note_wait(struct core *core, moment *total, moment issue, moment done)
{
    const moment window_full = core->dispatch + WINDOW_INSTRUCTIONS * DISPATCH_TICKS;

    if (done <= window_full)
        return;

    const moment from = later(later(issue, core->retired), later(window_full, core->waited_until));

    *total += later(done, from) - from;
    core->waited_until = later(core->waited_until, done);
}

ALWAYS_INLINE void set_all_words(struct line_words *words, moment ready)
{
    typedef moment word_group __attribute__((vector_size(HOST_VECTOR_BYTES), may_alias));

#pragma GCC unroll 4
    for (SizeT i = 0; i < sizeof *words / sizeof(word_group); i++)
        ((word_group *)words)[i] = ready - (word_group){0};
}

/* `level` is where the access was served, at the moment `done`. */
ALWAYS_INLINE void finish_access(struct core *core, bool is_write, enum level level, moment issue,
                                 moment done)
{
    if (is_write) {
        /* A store retires once its miss is under way. */
        done -= outer.costs[level].latency;
        note_wait(core, &core->waited_for_writes, issue, done);
        core->retired = later(core->retired, done);
    } else {
        note_wait(core, &core->waited_for_reads, issue, done);
    }
}

/* Gives the level that had the line. */
ALWAYS_INLINE enum level serve_data_miss(struct core *core, struct shape shape,
                                         const struct miss *miss, bool is_write,
                                         bool needs_old_bytes, moment issue)
{
    const struct fill from = fill(core, shape, miss, needs_old_bytes);
    const moment done = arrival_of(core, shape, miss, from, issue);

    set_all_words(words_of(core, miss->line), done);
    finish_access(core, is_write, from.level, issue, done);
    return from.level;
}

#endif
