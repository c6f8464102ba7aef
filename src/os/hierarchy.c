#include "os/hierarchy.h"

#include <stddef.h>

static PAPI_mh_level_t *reach_level(PAPI_mh_info_t *hierarchy, int level)
{
    if (level < 1 || level > PAPI_MAX_MEM_HIERARCHY_LEVELS)
        return NULL;
    if (hierarchy->levels < level)
        hierarchy->levels = level;
    return &hierarchy->level[level - 1];
}

void hierarchy_add_cache(PAPI_mh_info_t *hierarchy, int level, PAPI_mh_cache_info_t cache)
{
    PAPI_mh_level_t *slots = cache.size ? reach_level(hierarchy, level) : NULL;

    for (size_t i = 0; slots && i < PAPI_MH_MAX_LEVELS; i++) {
        if (slots->cache[i].type == PAPI_MH_TYPE_EMPTY) {
            slots->cache[i] = cache;
            return;
        }
    }
}

void hierarchy_add_tlb(PAPI_mh_info_t *hierarchy, int level, PAPI_mh_tlb_info_t tlb)
{
    PAPI_mh_level_t *slots = tlb.num_entries ? reach_level(hierarchy, level) : NULL;

    for (size_t i = 0; slots && i < PAPI_MH_MAX_LEVELS; i++) {
        if (slots->tlb[i].type == PAPI_MH_TYPE_EMPTY) {
            slots->tlb[i] = tlb;
            return;
        }
    }
}
