/* SPDX-License-Identifier: GPL-2.0-or-later
 * An L1 cache with its TLB. Both are set-associative, and drop what was least recently used. A hit
 * by a hint stamps only the line, so a page is as recent as the latest of its lines. */
#ifndef PAPISIM_PORT_H
#define PAPISIM_PORT_H

#include "core_state.h"

void port_init(struct port *port, struct line *lines, const struct sim_geometry *l1,
               const struct sim_geometry *tlb);
void port_destroy(const struct port *port);

/* Brings the page in, and returns true if it was not there. */
bool port_misses_page(struct port *port, Addr address, struct page **found);

ALWAYS_INLINE struct line *port_set_of(const struct port *port, UWord line, UWord ways)
{
    return port->lines + (line & (port->line_sets - 1)) * ways;
}

/* NULL if the set lacks the line that starts at `start`. */
ALWAYS_INLINE struct line *port_find_way(struct line *set, UWord ways, Addr start)
{
#pragma GCC unroll 12
    for (UWord way = 0; way < ways; way++) {
        if (UNLIKELY((set[way].address | NOWHERE) == (start | NOWHERE)))
            return &set[way];
    }
    return NULL;
}

/* Faster, and false only if the set lacks the line. */
ALWAYS_INLINE bool port_may_find_way(const struct line *set, UWord ways, Addr start)
{
#pragma GCC unroll 12
    for (UWord way = 0; way < ways; way++) {
        if (UNLIKELY((UInt)set[way].address == (UInt)start))
            return true;
    }
    return false;
}

ALWAYS_INLINE struct line *port_oldest_way(struct line *set, UWord ways)
{
    UWord oldest = 0;

    /* With the way's number in the low bits of its stamp, one minimum gives both. */
    if (__builtin_constant_p(ways) && ways <= 16) {
        const UWord scale = ways <= 8 ? 8 : 16;
        ULong least = set->used_at * scale;

#pragma GCC unroll 12
        for (UWord way = 1; way < ways; way++)
            least = VG_MIN(set[way].used_at * scale + way, least);
        return &set[least % scale];
    }

    ULong oldest_use = set->used_at;

    for (UWord way = 1; way < ways; way++) {
        oldest = set[way].used_at < oldest_use ? way : oldest;
        oldest_use = VG_MIN(set[way].used_at, oldest_use);
    }
    return &set[oldest];
}

/* It may be another page than that of the address. */
ALWAYS_INLINE struct page *port_hinted_page(const struct port *port, Addr address)
{
    return port->page_hints[address / SIM_PAGE_BYTES % PAGE_HINTS];
}

struct port_outcome {
    struct line *line;
    struct page *page;
    bool misses, misses_tlb;
    bool misses_narrowly; /* The way that had the line has been filled just once since. */
    UWord dirty_victim;   /* Its number, or 0 if there is none. */
};

ALWAYS_INLINE UWord port_number_of(const struct line *line, UInt line_shift)
{
    return (line->address & ~NOWHERE) >> line_shift;
}

/* What it means that the line of `address` misses, and will replace the victim. */
ALWAYS_INLINE struct port_outcome port_miss_of(struct core *core, const struct port *port,
                                               struct line *victim, struct page *page, Addr address,
                                               UInt line_shift)
{
    const struct line *latest_way = line_at(core, port->hints[hint_of(address)]);

    return (struct port_outcome){
        .line = victim,
        .page = page,
        .misses = true,
        .misses_narrowly = latest_way->previous_number == (UInt)(address >> line_shift),
        .dirty_victim = victim->is_dirty ? port_number_of(victim, line_shift) : 0};
}

/* Gives the way to the line of `address`. It is for the caller to stamp it. */
ALWAYS_INLINE void port_use_way(struct core *core, struct port *port, struct port_outcome found,
                                Addr address, UInt line_shift)
{
    struct line *line = found.line;

    if (LIKELY(line->page)) {
        struct page *old_page = line->page;

        old_page->used_at = VG_MAX(old_page->used_at, line->used_at);
        old_page->line_count--;
    }
    if (found.misses) {
        line->previous_number = (UInt)port_number_of(line, line_shift);
        line->is_dirty = false;
    }
    line->address = address >> line_shift << line_shift;
    line->page = found.page;
    port->hints[hint_of(address)] = offset_of_line(core, line);
    found.page->line_count++;
}

/* Brings the line and its page in. */
ALWAYS_INLINE struct port_outcome port_access(struct core *core, struct port *port, Addr address,
                                              UInt line_shift, ULong now)
{
    const UWord ways = port->line_ways;
    const Addr start = address >> line_shift << line_shift;
    struct line *set = port_set_of(port, address >> line_shift, ways);
    struct page *page = port_hinted_page(port, address);
    const bool misses_tlb =
        address - page->address >= SIM_PAGE_BYTES && port_misses_page(port, address, &page);
    struct line *found = ways == 8 ? port_find_way(set, 8, start) : port_find_way(set, ways, start);
    struct port_outcome outcome = {.line = found, .page = page};

    if (!found)
        outcome = port_miss_of(core, port,
                               ways == 8 ? port_oldest_way(set, 8) : port_oldest_way(set, ways),
                               page, address, line_shift);
    port_use_way(core, port, outcome, address, line_shift);
    outcome.line->used_at = page->used_at = now;
    outcome.misses_tlb = misses_tlb;
    return outcome;
}

#endif
