/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "memory.h"

#include "miss.h"

struct sim_machine machine;

static UInt line_shift;

#define ANY_SHAPE ((struct shape){line_shift, 0, 0, 0})

void memory_init(void)
{
    line_shift = (UInt)__builtin_ctzl(machine.line_bytes);
    miss_init(&machine);
}

/* Far enough that the words of the first line come after the last line. */
static SizeT offset_of_lines(void)
{
    const SizeT lines = machine.caches[SIM_L1D].entries + machine.caches[SIM_L1I].entries;

    return VG_ROUNDUP(VG_MAX(sizeof(struct core), lines * sizeof(struct line)), SIM_PAGE_BYTES);
}

SizeT memory_core_bytes(void)
{
    return 2 * offset_of_lines() + machine.caches[SIM_L1D].entries * sizeof(struct line_words);
}

void memory_attach(struct core *core)
{
    struct line *lines = line_at(core, (line_offset)offset_of_lines());

    core->no_line.address = NOWHERE;
    core->l2 = cache_create(&machine.caches[SIM_L2]);
    port_init(&core->data, lines, &machine.caches[SIM_L1D], &machine.caches[SIM_DTLB]);
    port_init(&core->code, lines + machine.caches[SIM_L1D].entries, &machine.caches[SIM_L1I],
              &machine.caches[SIM_ITLB]);
}

void memory_detach(const struct core *core)
{
    port_destroy(&core->data);
    port_destroy(&core->code);
    cache_destroy(&core->l2);
}

/* `first` is the counter for L1, and those for L2 and L3 follow it. */
ALWAYS_INLINE void count_in_levels(enum sim_counter first, enum level source, ULong count)
{
    for (enum level level = LEVEL_L1; level < source; level++)
        pending.of[(UInt)first + level] += count;
}

ALWAYS_INLINE void count_data_misses(enum level source, bool misses_tlb, bool is_write)
{
    count_in_levels(is_write ? SIM_L1_WRITE_MISSES : SIM_L1_READ_MISSES, source, 1);
    if (misses_tlb)
        pending.of[is_write ? SIM_DTLB_WRITE_MISSES : SIM_DTLB_READ_MISSES]++;
}

void memory_collect(struct core *core)
{
    for (enum level source = LEVEL_L2; source < LEVEL_COUNT; source++) {
        const ULong reads = core->usual_misses[false][source];
        const ULong writes = core->usual_misses[true][source];

        count_in_levels(SIM_L1_READ_MISSES, source, reads);
        count_in_levels(SIM_L1_WRITE_MISSES, source, writes);
        count_in_levels(SIM_L1_FILLS, source, reads + writes);
        core->usual_misses[false][source] = core->usual_misses[true][source] = 0;
    }
}

/* What the look-up of one line has found. */
struct outcome {
    struct line *line;
    enum level level;
    bool misses_tlb;
};

ALWAYS_INLINE moment *word_of(struct core *core, const struct line *line, Addr address)
{
    return &words_of(core, line)->ready[(address & (machine.line_bytes - 1)) / 8 % LINE_WORDS];
}

ALWAYS_INLINE struct outcome access_line(struct core *core, Addr address, struct access_kind kind,
                                         ULong now, moment issue)
{
    const struct port_outcome found = port_access(core, &core->data, address, line_shift, now);
    struct outcome outcome = {found.line, LEVEL_L1, found.misses_tlb};

    if (found.misses) {
        const struct miss miss = miss_of(core, ANY_SHAPE, found, address, kind.site);

        outcome.level =
            serve_data_miss(core, ANY_SHAPE, &miss, kind.is_write, !kind.is_non_temporal, issue);
        count_in_levels(SIM_L1_FILLS,
                        VG_MIN(outcome.level, kind.is_non_temporal ? LEVEL_L3 : LEVEL_MEMORY), 1);
    } else if (found.misses_tlb) {
        const moment done = walk_page_table(core, issue);
        moment *word = word_of(core, found.line, address);

        *word = later(*word, done);
        finish_access(core, kind.is_write, LEVEL_L1, issue, done);
    }
    return outcome;
}

/* NULL unless the hint by the hash finds the line. */
ALWAYS_INLINE struct line *hinted_line(struct core *core, Addr address)
{
    struct line *line = line_at(core, core->data.hints[hint_of(address)]);

    return address - line->address < machine.line_bytes ? line : NULL;
}

ALWAYS_INLINE void use_line(struct line *line, struct access_kind kind, ULong now)
{
    line->used_at = now;
    line->is_dirty |= kind.is_write;
}

/* An access that spans two lines is one access, and misses each level once at most. So a miss of
 * its first line is counted together with the second. */
NEVER_INLINE struct line *miss_first_line(struct core *core, Addr first, struct access_kind kind,
                                          ULong now, moment issue)
{
    const Addr last = first + kind.reach;
    const struct outcome one = access_line(core, first, kind, now, issue);

    use_line(one.line, kind, now);

    struct outcome other = {hinted_line(core, last), LEVEL_L1, false};
    moment *word = word_of(core, one.line, first);

    if (!other.line)
        other = access_line(core, last, kind, now + 1, issue);
    use_line(other.line, kind, now + 1);
    *word = later(*word, *word_of(core, other.line, last));
    count_data_misses(VG_MAX(one.level, other.level), one.misses_tlb || other.misses_tlb,
                      kind.is_write);
    return one.line;
}

struct line *memory_access_two_lines(struct core *core, Addr first, struct access_kind kind,
                                     ULong now, memory_accessor *access_one_line, moment issue)
{
    const Addr last = first + kind.reach;
    struct line *one = hinted_line(core, first);
    struct line *other = hinted_line(core, last);

    if (!one)
        return miss_first_line(core, first, kind, now, issue);

    moment *word = word_of(core, one, first);

    use_line(one, kind, now);
    if (!other) {
        kind.reach = 0;
        other = access_one_line(core, last, kind, now + 1, issue);
    }
    use_line(other, kind, now + 1);
    *word = later(*word, *word_of(core, other, last));
    return one;
}

struct line *memory_access(struct core *core, Addr address, struct access_kind kind, ULong now,
                           moment issue)
{
    if (UNLIKELY(((address + kind.reach) ^ address) >> line_shift))
        return memory_access_two_lines(core, address, kind, now, memory_access, issue);

    const struct outcome outcome = access_line(core, address, kind, now, issue);

    count_data_misses(outcome.level, outcome.misses_tlb, kind.is_write);
    return outcome.line;
}

void memory_fetch(struct core *core, Addr first, Addr last, ULong now)
{
    for (Addr address = first; address <= last; address += machine.line_bytes) {
        const struct port_outcome found =
            port_access(core, &core->code, address, line_shift, now++);
        const moment issue = core->dispatch - FETCH_LEAD_TICKS;
        struct fill from = {LEVEL_L1, 0};

        if (found.misses) {
            const struct miss miss = miss_of(core, ANY_SHAPE, found, address, 0);

            from = fill(core, ANY_SHAPE, &miss, true);
            core->dispatch = later(core->dispatch, arrival_of(core, ANY_SHAPE, &miss, from, issue));
        } else if (found.misses_tlb) {
            core->dispatch = walk_page_table(core, issue);
        }
        count_in_levels(SIM_L1_FETCH_MISSES, from.level, 1);
        pending.of[SIM_L2_FILLS] += from.level > LEVEL_L2;
        pending.of[SIM_L3_FILLS] += from.level > LEVEL_L3;
        pending.of[SIM_ITLB_MISSES] += found.misses_tlb;
    }
}

void memory_prefetch(struct core *core, Addr address, moment issue)
{
    struct software_prefetch *prefetch = software_prefetch_of(core, ANY_SHAPE, address);
    const Addr line = address >> line_shift << line_shift;

    if (prefetch->line != line)
        *prefetch = (struct software_prefetch){line, issue};
}
