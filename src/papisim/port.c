/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "port.h"

#include "pages.h"

/* What hints point to that know nothing. */
static struct page no_page = {.address = NOWHERE};

void port_init(struct port *port, struct line *lines, const struct sim_geometry *l1,
               const struct sim_geometry *tlb)
{
    port->line_ways = l1->ways;
    port->line_sets = l1->entries / l1->ways;
    port->page_ways = tlb->ways;
    port->page_sets = tlb->entries / tlb->ways;
    port->lines = lines;
    port->pages = pages_map(tlb->entries * sizeof *port->pages);
    for (Int i = 0; i < PAGE_HINTS; i++)
        port->page_hints[i] = &no_page;
}

void port_destroy(const struct port *port)
{
    pages_unmap(port->pages, port->page_sets * port->page_ways * sizeof *port->pages);
}

/* The next line of L1 that is of the page, where there is one. */
static struct line *next_line_of(const struct page *page, struct line *line)
{
    while (line->page != page)
        line++;
    return line;
}

/* True if one of its lines was used later than the page knew. */
static bool catches_up(const struct port *port, struct page *page)
{
    const ULong known = page->used_at;
    struct line *line = port->lines;

    for (UInt left = page->line_count; left > 0; left--, line++) {
        line = next_line_of(page, line);
        page->used_at = VG_MAX(page->used_at, line->used_at);
    }
    return page->used_at > known;
}

/* The lines stay in L1, but their next access must look at the TLB. */
static void leave_lines(const struct port *port, struct page *page)
{
    for (struct line *line = port->lines; page->line_count > 0; page->line_count--) {
        line = next_line_of(page, line);
        line->page = NULL;
        line->address |= NOWHERE;
    }
}

static struct page *oldest_of(struct page *set, UWord ways)
{
    struct page *oldest = set;
    ULong oldest_use = set->used_at;

    for (UWord way = 1; way < ways; way++) {
        oldest = set[way].used_at < oldest_use ? &set[way] : oldest;
        oldest_use = VG_MIN(set[way].used_at, oldest_use);
    }
    return oldest;
}

bool port_misses_page(struct port *port, Addr address, struct page **found)
{
    const UWord number = address / SIM_PAGE_BYTES;
    struct page *set = port->pages + (number & (port->page_sets - 1)) * port->page_ways;
    struct page **hint = &port->page_hints[number % PAGE_HINTS];
    struct page *page;

    for (page = set; page < set + port->page_ways; page++) {
        if (page->address == number * SIM_PAGE_BYTES) {
            *found = *hint = page;
            return false;
        }
    }
    do
        page = oldest_of(set, port->page_ways);
    while (catches_up(port, page));
    leave_lines(port, page);
    *page = (struct page){.address = number * SIM_PAGE_BYTES};
    *found = *hint = page;
    return true;
}
