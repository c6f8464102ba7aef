/* SPDX-License-Identifier: GPL-2.0-or-later
 * The accesses and fetches that no hint has found in L1, for caches of any shape. */
#ifndef PAPISIM_MEMORY_H
#define PAPISIM_MEMORY_H

#include "core_state.h"

extern struct sim_machine machine;

void memory_init(void);

/* The size of a core with the lines that follow it. */
SizeT memory_core_bytes(void);

void memory_attach(struct core *core);
void memory_detach(const struct core *core);

/* What is known of an access when its block is translated. It is passed in one register. */
struct access_kind {
    UChar reach; /* Its bytes less one. */
    UChar site;  /* A hash of its instruction's address. */
    bool is_write, is_non_temporal;
};

/* Gives the line of the first byte. The access may use the positions `now` and `now + 1`. The
 * caller stamps the line with the first. */
typedef struct line *memory_accessor(struct core *core, Addr address, struct access_kind kind,
                                     ULong now, moment issue);

memory_accessor memory_access;

/* The same, if the access spans two lines. */
struct line *memory_access_two_lines(struct core *core, Addr first, struct access_kind kind,
                                     ULong now, memory_accessor *access_one_line, moment issue);

/* Adds to `pending` the misses that usual_caches.h has counted in the core. */
void memory_collect(struct core *core);

/* Fetches the instructions of a run, whose lines may use the positions from `now` on. */
void memory_fetch(struct core *core, Addr first, Addr last, ULong now);

/* A prefetch instruction. */
void memory_prefetch(struct core *core, Addr address, moment issue);

#endif
