/* Loads, stores and jumps that go through a struct walk's places, one place a round. The scrambled
 * order gives a prefetcher nothing to follow, and a place comes again only after all the others. */
#ifndef PAPILLON_UTILS_VALIDATE_WALK_H
#define PAPILLON_UTILS_VALIDATE_WALK_H

#include "utils/validate/kernel.h"

bool walk_prepare_loads(struct walk *walk);
void walk_load(struct walk *walk, uint64_t rounds);

bool walk_prepare_stores(struct walk *walk);
void walk_store(struct walk *walk, uint64_t rounds);

/* For up to KERNEL_ROUND_STEP places. */
bool walk_prepare_jumps(struct walk *walk);
void walk_jump(struct walk *walk, uint64_t rounds);

/* Does nothing to one that was never prepared. */
void walk_release(struct walk *walk);

#endif
