#include "utils/shared/header.h"
#include "utils/shared/program.h"

#include <stdio.h>

enum { BYTES_PER_KIB = 1024 };

static const struct program program = {
    .name = "papi_mem_info",
    .summary = "show the caches and TLBs",
    .description = "The caches are those of the first CPU, from hwloc. TLBs are known only on x86, "
                   "and one that serves several page sizes is listed for each.",
    .options = (const struct program_option[]){PROGRAM_JSON_OPTION, {0}},
};

static const char *type_name(int type)
{
    switch (PAPI_MH_CACHE_TYPE(type)) {
    case PAPI_MH_TYPE_INST:
        return "Instruction";
    case PAPI_MH_TYPE_DATA:
        return "Data";
    default:
        return "Unified";
    }
}

static void print_associativity(int ways)
{
    if (ways == SHRT_MAX || ways == 0)
        printf("  Associativity:    %7s\n\n", ways ? "Full" : "Unknown");
    else
        printf("  Associativity:    %7d\n\n", ways);
}

static void print_tlbs(int level, const PAPI_mh_tlb_info_t *tlbs)
{
    for (const PAPI_mh_tlb_info_t *tlb = tlbs; tlb < tlbs + PAPI_MH_MAX_LEVELS && tlb->type;
         tlb++) {
        printf("L%d %s TLB:\n  Page Size:        %7d KB\n  Number of Entries:%7d\n", level,
               type_name(tlb->type), tlb->page_size / BYTES_PER_KIB, tlb->num_entries);
        print_associativity(tlb->associativity);
    }
}

static void print_caches(int level, const PAPI_mh_cache_info_t *caches)
{
    for (const PAPI_mh_cache_info_t *cache = caches;
         cache < caches + PAPI_MH_MAX_LEVELS && cache->type; cache++) {
        printf("L%d %s Cache:\n  Total size:       %7d KB\n  Line size:        %7d B\n"
               "  Number of Lines:  %7d\n",
               level, type_name(cache->type), cache->size / BYTES_PER_KIB, cache->line_size,
               cache->num_lines);
        print_associativity(cache->associativity);
    }
}

static void print_hierarchy(const PAPI_mh_info_t *hierarchy)
{
    puts("Memory Cache and TLB Hierarchy Information.");
    print_rule('-');
    puts("TLB Information.\n");
    if (!hierarchy->level[0].tlb[0].type)
        puts("  This machine doesn't describe its TLBs.\n");
    for (int i = 0; i < hierarchy->levels; i++)
        print_tlbs(i + 1, hierarchy->level[i].tlb);
    puts("Cache Information.\n");
    if (!hierarchy->level[0].cache[0].type)
        puts("  This machine doesn't describe its first-level caches.\n");
    for (int i = 0; i < hierarchy->levels; i++)
        print_caches(i + 1, hierarchy->level[i].cache);
}

static json_t *associativity_json(int ways)
{
    return ways == SHRT_MAX ? json_string("full") : ways ? json_integer(ways) : json_null();
}

static void print_json(const PAPI_mh_info_t *hierarchy)
{
    json_t *tlbs = json_array();
    json_t *caches = json_array();

    for (int level = 0; level < hierarchy->levels; level++) {
        for (size_t i = 0; i < PAPI_MH_MAX_LEVELS; i++) {
            const PAPI_mh_tlb_info_t *tlb = &hierarchy->level[level].tlb[i];
            const PAPI_mh_cache_info_t *cache = &hierarchy->level[level].cache[i];

            if (tlb->type)
                program_json_append(tlbs,
                                    json_pack("{si ss si si so}", "level", level + 1, "type",
                                              type_name(tlb->type), "page_bytes", tlb->page_size,
                                              "entries", tlb->num_entries, "associativity",
                                              associativity_json(tlb->associativity)));
            if (cache->type)
                program_json_append(caches, json_pack("{si ss si si si so}", "level", level + 1,
                                                      "type", type_name(cache->type), "bytes",
                                                      cache->size, "line_bytes", cache->line_size,
                                                      "lines", cache->num_lines, "associativity",
                                                      associativity_json(cache->associativity)));
        }
    }
    program_print_json(json_pack("{so so}", "tlbs", tlbs, "caches", caches));
}

int main(int argc, char **argv)
{
    bool json = false;

    while (program_next_option(&program, argc, argv) == OPTION_JSON)
        json = true;
    if (json)
        print_json(&require_hardware_info()->mem_hierarchy);
    else
        print_hierarchy(&require_hardware_info()->mem_hierarchy);
    return program_finish(EXIT_SUCCESS);
}
