/* Fills PAPI's table of caches and TLBs. Levels count from 1. What is empty, or has no room in the
 * table, is left out. */
#ifndef PAPILLON_OS_HIERARCHY_H
#define PAPILLON_OS_HIERARCHY_H

#include <papi.h>

void hierarchy_add_cache(PAPI_mh_info_t *hierarchy, int level, PAPI_mh_cache_info_t cache);
void hierarchy_add_tlb(PAPI_mh_info_t *hierarchy, int level, PAPI_mh_tlb_info_t tlb);

#endif
