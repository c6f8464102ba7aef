/* SPDX-License-Identifier: GPL-2.0-or-later
 * This file is compiled for AVX2. */

/* The first three passes keep so many values in registers that saving them costs more than it
 * gains. The last repeats the command line, which some releases of gcc forget after this pragma. */
#ifndef __clang__
#pragma GCC optimize("no-tree-pre", "no-gcse", "no-code-hoisting", "no-strict-aliasing")
#endif

#include "usual_caches.h"

#include "miss.h"

enum { USUAL_LINE_SHIFT = 6, USUAL_L1_SETS = 64 };

/* Most misses are of one line, in a page that its hint finds. The rest go the general way. */
ALWAYS_INLINE struct line *access_in_shape(memory_accessor *itself, struct shape shape,
                                           bool is_write, struct core *core, Addr address,
                                           struct access_kind kind, ULong now, moment issue)
{
    enum { LINE_BYTES = 1 << USUAL_LINE_SHIFT };
    struct port *port = &core->data;
    struct line *set = port->lines + address / LINE_BYTES % USUAL_L1_SETS * shape.l1_ways;
    struct page *page = port_hinted_page(port, address);

    if (UNLIKELY(address % LINE_BYTES + kind.reach >= LINE_BYTES))
        return memory_access_two_lines(core, address, kind, now, itself, issue);
    if (UNLIKELY(address - page->address >= SIM_PAGE_BYTES ||
                 port_may_find_way(set, shape.l1_ways, address / LINE_BYTES * LINE_BYTES)))
        return memory_access(core, address, kind, now, issue);

    struct line *line = port_oldest_way(set, shape.l1_ways);
    const struct port_outcome found =
        port_miss_of(core, port, line, page, address, shape.line_shift);
    const struct miss miss = miss_of(core, shape, found, address, kind.site);
    const enum level level = serve_data_miss(core, shape, &miss, is_write, true, issue);

    /* This comes last, since the host may hold up loads until it knows where earlier stores go. */
    port_use_way(core, port, found, address, shape.line_shift);
    core->usual_misses[is_write][level]++;
    return line;
}

/* The ways of L1, L2 and L3 in the standard caches and in most hosts. */
#define USUAL_SHAPES(X) X(8, 16, 16) X(8, 8, 16) X(8, 16, 0) X(12, 16, 0) X(8, 0, 0) X(12, 0, 0)

#define DEFINE_ACCESS(name, writes, ...)                                                          \
    static struct line *name(struct core *core, Addr address, struct access_kind kind, ULong now, \
                             moment issue)                                                        \
    {                                                                                             \
        return access_in_shape(name, (struct shape){USUAL_LINE_SHIFT, __VA_ARGS__}, writes, core, \
                               address, kind, now, issue);                                        \
    }
#define DEFINE_ACCESSES(l1, l2, l3)                           \
    DEFINE_ACCESS(read_##l1##_##l2##_##l3, false, l1, l2, l3) \
    DEFINE_ACCESS(write_##l1##_##l2##_##l3, true, l1, l2, l3)
#define LIST_ACCESSES(l1, l2, l3) \
    {{USUAL_LINE_SHIFT, l1, l2, l3}, read_##l1##_##l2##_##l3, write_##l1##_##l2##_##l3},

USUAL_SHAPES(DEFINE_ACCESSES)

static bool has_ways(enum sim_cache cache, UWord ways)
{
    const struct sim_geometry *geometry = &machine.caches[cache];
    const UWord sets = geometry->entries / geometry->ways;

    return !ways || (geometry->ways == ways && (sets & (sets - 1)) == 0);
}

memory_accessor *usual_accessor_for(struct access_kind kind)
{
    static const struct {
        struct shape shape;
        memory_accessor *read, *write;
    } usual[] = {USUAL_SHAPES(LIST_ACCESSES)};

    if (kind.is_non_temporal ||
        machine.caches[SIM_L1D].entries != USUAL_L1_SETS * machine.caches[SIM_L1D].ways)
        return memory_access;
    for (SizeT i = 0; i < sizeof usual / sizeof *usual; i++) {
        const struct shape *shape = &usual[i].shape;

        if (machine.line_bytes == 1U << shape->line_shift && has_ways(SIM_L1D, shape->l1_ways) &&
            has_ways(SIM_L2, shape->l2_ways) && has_ways(SIM_L3, shape->l3_ways))
            return kind.is_write ? usual[i].write : usual[i].read;
    }
    return memory_access;
}
