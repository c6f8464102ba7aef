#include "os/cpuid.h"

#include "os/hierarchy.h"

#include <stdbool.h>
#include <string.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

enum page_size { PAGE_4K = 1 << 12, PAGE_2M = 1 << 21, PAGE_1G = 1 << 30 };

enum {
    INSTRUCTIONS = PAPI_MH_TYPE_INST,
    DATA = PAPI_MH_TYPE_DATA,
    UNIFIED = PAPI_MH_TYPE_UNIFIED,
    FULLY_ASSOCIATIVE = SHRT_MAX
};

enum { LEAF_FEATURES = 0x1, LEAF_DESCRIPTORS = 0x2, LEAF_TRANSLATION = 0x18 };
#define LEAF_HYPERVISOR 0x40000000U
#define LEAF_EXTENDED 0x80000000U
#define LEAF_AMD_L1 0x80000005U
#define LEAF_AMD_L2 0x80000006U
#define LEAF_AMD_1G 0x80000019U

struct cpuid_result cpuid_of_this_cpu(uint32_t leaf, uint32_t subleaf)
{
    struct cpuid_result result = {0};

#if defined(__x86_64__) || defined(__i386__)
    __cpuid_count(leaf, subleaf, result.eax, result.ebx, result.ecx, result.edx);
#else
    (void)leaf;
    (void)subleaf;
#endif
    return result;
}

static int bits(uint32_t word, int lowest, int count)
{
    return (int)((word >> lowest) & ((1U << count) - 1));
}

/* A register of the AMD leaves has the instruction TLB in its low half and the data TLB above. */
static void add_amd_pair(PAPI_mh_info_t *hierarchy, int level, int page_size, uint32_t word)
{
    static const int coded_ways[] = {0,  1, 2,  3,  4,  6,  8,   0,
                                     16, 0, 32, 48, 64, 96, 128, FULLY_ASSOCIATIVE};
    const bool has_plain_ways = level == 1 && page_size != PAGE_1G;

    for (int half = 0; half <= 16; half += 16) {
        PAPI_mh_tlb_info_t tlb = {.type = half ? DATA : INSTRUCTIONS, .page_size = page_size};

        if (has_plain_ways) {
            const int ways = bits(word, half + 8, 8);

            tlb.num_entries = bits(word, half, 8);
            tlb.associativity = ways == 0xff ? FULLY_ASSOCIATIVE : ways;
        } else {
            tlb.num_entries = bits(word, half, 12);
            tlb.associativity = coded_ways[bits(word, half + 12, 4)];
        }
        hierarchy_add_tlb(hierarchy, level, tlb);
    }
}

static void add_amd_tlbs(cpuid_source *cpuid, PAPI_mh_info_t *hierarchy)
{
    const uint32_t last_leaf = cpuid(LEAF_EXTENDED, 0).eax;

    if (last_leaf >= LEAF_AMD_L2) {
        add_amd_pair(hierarchy, 1, PAGE_4K, cpuid(LEAF_AMD_L1, 0).ebx);
        add_amd_pair(hierarchy, 1, PAGE_2M, cpuid(LEAF_AMD_L1, 0).eax);
        add_amd_pair(hierarchy, 2, PAGE_4K, cpuid(LEAF_AMD_L2, 0).ebx);
        add_amd_pair(hierarchy, 2, PAGE_2M, cpuid(LEAF_AMD_L2, 0).eax);
    }
    if (last_leaf >= LEAF_AMD_1G) {
        add_amd_pair(hierarchy, 1, PAGE_1G, cpuid(LEAF_AMD_1G, 0).eax);
        add_amd_pair(hierarchy, 2, PAGE_1G, cpuid(LEAF_AMD_1G, 0).ebx);
    }
}

/* Intel since Ice Lake. Store-only TLBs are left out: the struct can't tell them from the loads'.
 */
static void add_translation_leaves(cpuid_source *cpuid, PAPI_mh_info_t *hierarchy)
{
    enum { MAX_SUBLEAF = 64, TYPE_COUNT = 32 };
    static const int types[TYPE_COUNT] = {
        [1] = DATA, [2] = INSTRUCTIONS, [3] = UNIFIED, [4] = DATA};
    /* By bit of EBX. Only 32-bit kernels have the 4 MiB pages of bit 2. */
    static const int page_sizes[] = {PAGE_4K, PAGE_2M, 0, PAGE_1G};
    const uint32_t last = cpuid(LEAF_TRANSLATION, 0).eax;

    for (uint32_t subleaf = 0; subleaf <= last && subleaf <= MAX_SUBLEAF; subleaf++) {
        const struct cpuid_result leaf = cpuid(LEAF_TRANSLATION, subleaf);
        const int ways = bits(leaf.ebx, 16, 16);
        PAPI_mh_tlb_info_t tlb = {
            .type = types[bits(leaf.edx, 0, 5)],
            .num_entries = (int)((uint32_t)ways * leaf.ecx),
            .associativity = bits(leaf.edx, 8, 1) ? FULLY_ASSOCIATIVE : ways,
        };

        for (int bit = 0; tlb.type && bit < 4; bit++) {
            tlb.page_size = page_sizes[bit];
            if (tlb.page_size && bits(leaf.ebx, bit, 1))
                hierarchy_add_tlb(hierarchy, bits(leaf.edx, 5, 3), tlb);
        }
    }
}

/* Intel's one-byte descriptors, from Nehalem to Cascade Lake. */
static void add_descriptor(PAPI_mh_info_t *hierarchy, int code)
{
    static const struct {
        int code;
        int level;
        PAPI_mh_tlb_info_t tlb;
    } descriptors[] = {
        {0x03, 1, {DATA, 64, PAGE_4K, 4}},
        {0x55, 1, {INSTRUCTIONS, 7, PAGE_2M, FULLY_ASSOCIATIVE}},
        {0x5a, 1, {DATA, 32, PAGE_2M, 4}},
        {0x63, 1, {DATA, 32, PAGE_2M, 4}},
        {0x63, 1, {DATA, 4, PAGE_1G, 4}},
        {0x76, 1, {INSTRUCTIONS, 8, PAGE_2M, FULLY_ASSOCIATIVE}},
        {0xb2, 1, {INSTRUCTIONS, 64, PAGE_4K, 4}},
        {0xb5, 1, {INSTRUCTIONS, 64, PAGE_4K, 8}},
        {0xb6, 1, {INSTRUCTIONS, 128, PAGE_4K, 8}},
        {0xc1, 2, {UNIFIED, 1024, PAGE_4K, 8}},
        {0xc1, 2, {UNIFIED, 1024, PAGE_2M, 8}},
        {0xc3, 2, {UNIFIED, 1536, PAGE_4K, 6}},
        {0xc3, 2, {UNIFIED, 1536, PAGE_2M, 6}},
        {0xc3, 2, {UNIFIED, 16, PAGE_1G, 4}},
        {0xca, 2, {UNIFIED, 512, PAGE_4K, 4}},
    };

    for (size_t i = 0; i < sizeof descriptors / sizeof *descriptors; i++) {
        if (descriptors[i].code == code)
            hierarchy_add_tlb(hierarchy, descriptors[i].level, descriptors[i].tlb);
    }
}

static void add_intel_tlbs(cpuid_source *cpuid, PAPI_mh_info_t *hierarchy)
{
    const uint32_t last_leaf = cpuid(0, 0).eax;

    if (last_leaf >= LEAF_TRANSLATION && cpuid(LEAF_TRANSLATION, 0).eax) {
        add_translation_leaves(cpuid, hierarchy);
    } else if (last_leaf >= LEAF_DESCRIPTORS) {
        const struct cpuid_result leaf = cpuid(LEAF_DESCRIPTORS, 0);
        const uint32_t words[] = {leaf.eax & ~0xffU, leaf.ebx, leaf.ecx, leaf.edx};

        for (size_t i = 0; i < 4; i++) {
            const bool is_valid = !bits(words[i], 31, 1);

            for (int bit = 0; is_valid && bit < 32; bit += 8)
                add_descriptor(hierarchy, bits(words[i], bit, 8));
        }
    }
}

void cpuid_describe(cpuid_source *cpuid, PAPI_hw_info_t *info)
{
    if (info->vendor == PAPI_VENDOR_AMD)
        add_amd_tlbs(cpuid, &info->mem_hierarchy);
    else if (info->vendor == PAPI_VENDOR_INTEL)
        add_intel_tlbs(cpuid, &info->mem_hierarchy);

    info->virtualized = bits(cpuid(LEAF_FEATURES, 0).ecx, 31, 1);
    if (info->virtualized) {
        const struct cpuid_result leaf = cpuid(LEAF_HYPERVISOR, 0);
        const uint32_t name[] = {leaf.ebx, leaf.ecx, leaf.edx, 0};

        memcpy(info->virtual_vendor_string, name, sizeof name);
    }
}
