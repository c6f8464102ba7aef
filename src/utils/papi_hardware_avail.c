#include "os/topology.h"
#include "utils/shared/header.h"
#include "utils/shared/program.h"

#include <stdio.h>

#define LABEL "%-38s: "

enum { BYTES_PER_KIB = 1 << 10, BYTES_PER_MIB = 1 << 20 };

static const struct program program = {
    .name = "papi_hardware_avail",
    .summary = "show the CPUs, NUMA nodes and GPUs",
    .description = "GPUs are those on the PCI bus, as hwloc names them; no vendor's library is "
                   "loaded. papi_mem_info has more on the caches.",
    .options = (const struct program_option[]){PROGRAM_JSON_OPTION, {0}},
};

struct device_type {
    void *handle;
    int id;
    int count;
    const char *vendor;
    const char *status;
};

static void find_types(struct device_type types[PAPI_DEV_TYPE_ID__MAX_NUM])
{
    for (struct device_type *type = types; type < types + PAPI_DEV_TYPE_ID__MAX_NUM; type++) {
        program_check(PAPI_enum_dev_type(PAPI_DEV_TYPE_ENUM__ALL, &type->handle));

        void *handle = type->handle;

        program_check(PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID, &type->id));
        program_check(PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__INT_COUNT, &type->count));
        program_check(PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__CHAR_NAME, &type->vendor));
        program_check(
            PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__CHAR_STATUS, &type->status));
    }
}

static const char *device_name(const struct device_type *type, int device)
{
    static const PAPI_dev_attr_e attributes[] = {
        [PAPI_DEV_TYPE_ID__CPU] = PAPI_DEV_ATTR__CPU_CHAR_NAME,
        [PAPI_DEV_TYPE_ID__CUDA] = PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME,
        [PAPI_DEV_TYPE_ID__ROCM] = PAPI_DEV_ATTR__ROCM_CHAR_DEVICE_NAME,
    };
    const char *name;

    program_check(PAPI_get_dev_attr(type->handle, device, attributes[type->id], &name));
    return name;
}

static void print_caches(const struct device_type *cpu)
{
    static const char *const labels[] = {"L1i Cache", "L1d Cache", "L2 Cache", "L3 Cache"};
    static const PAPI_dev_attr_e of_first_cache[] = {
        PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_SIZE, PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_SIZE,
        PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_LINE_COUNT, PAPI_DEV_ATTR__CPU_UINT_L1I_CACHE_ASSOC};
    enum { FACT_COUNT = sizeof of_first_cache / sizeof *of_first_cache };

    for (unsigned cache = 0; cache < sizeof labels / sizeof *labels; cache++) {
        unsigned facts[FACT_COUNT];

        for (size_t i = 0; i < FACT_COUNT; i++)
            program_check(PAPI_get_dev_attr(cpu->handle, 0, of_first_cache[i] + cache, &facts[i]));
        if (facts[0])
            printf(LABEL "Size/LineSize/Lines/Assoc %uKB/%uB/%u/%u\n", labels[cache],
                   facts[0] / BYTES_PER_KIB, facts[1], facts[2], facts[3]);
    }
}

/* The kernel's numbers of nodes may have gaps. */
static bool node_exists(const struct device_map *map, size_t node)
{
    bool exists = map->node_bytes[node] > 0;

    for (size_t cpu = 0; cpu < map->cpu_limit; cpu++)
        exists |= map->node_of_cpu[cpu] == (int)node;
    return exists;
}

static void print_nodes(const struct device_map *map)
{
    for (size_t node = 0; node < map->node_limit; node++) {
        char label[PAPI_MIN_STR_LEN];

        if (!node_exists(map, node))
            continue;
        snprintf(label, sizeof label, "Numa Node %zu Memory", node);
        printf(LABEL "%lluMB\n", label, (unsigned long long)map->node_bytes[node] / BYTES_PER_MIB);
        snprintf(label, sizeof label, "Numa Node %zu Threads", node);
        printf(LABEL, label);
        for (size_t cpu = 0; cpu < map->cpu_limit; cpu++) {
            if (map->node_of_cpu[cpu] == (int)node)
                printf("%zu ", cpu);
        }
        putchar('\n');
    }
}

static void print_cpu(const struct device_type *cpu, const struct device_map *map)
{
    const PAPI_hw_info_t *hardware = require_hardware_info();

    printf(LABEL "%s (%d,%#x)\n", "Vendor", cpu->vendor, hardware->vendor,
           (unsigned)hardware->vendor);
    printf(LABEL "0\n" LABEL "%s\n", "Id", "Name", device_name(cpu, 0));
    printf(LABEL "Family/Model/Stepping %d/%d/%d 0x%02x/0x%02x/0x%02x\n", "CPUID",
           hardware->cpuid_family, hardware->cpuid_model, hardware->cpuid_stepping,
           (unsigned)hardware->cpuid_family, (unsigned)hardware->cpuid_model,
           (unsigned)hardware->cpuid_stepping);
    printf(LABEL "%d\n", "Sockets", hardware->sockets);
    printf(LABEL "%d\n", "Numa regions", hardware->nnodes);
    printf(LABEL "%d\n", "Cores per socket", hardware->cores);
    printf(LABEL "%d\n", "Cores per NUMA region", hardware->ncpu);
    printf(LABEL "%d\n", "SMT threads per core", hardware->threads);
    print_caches(cpu);
    print_nodes(map);
    putchar('\n');
}

static void print_devices(const struct device_type *types, const struct device_map *map)
{
    puts("Device Summary -----------------------------------------------------------------");
    puts("Vendor           DevCount");
    for (size_t i = 0; i < PAPI_DEV_TYPE_ID__MAX_NUM; i++)
        printf("%-18s (%d)\n \\-> Status: %s\n\n", types[i].vendor, types[i].count,
               types[i].status);
    puts("Device Information -------------------------------------------------------------");
    print_cpu(&types[PAPI_DEV_TYPE_ID__CPU], map);
    for (size_t i = PAPI_DEV_TYPE_ID__CUDA; i < PAPI_DEV_TYPE_ID__MAX_NUM; i++) {
        for (int device = 0; device < types[i].count; device++)
            printf(LABEL "%s\n" LABEL "%d\n" LABEL "%s\n\n", "Vendor", types[i].vendor, "Id",
                   device, "Name", device_name(&types[i], device));
    }
    print_rule('-');
}

static json_t *nodes_json(const struct device_map *map)
{
    json_t *nodes = json_array();

    for (size_t node = 0; node < map->node_limit; node++) {
        if (!node_exists(map, node))
            continue;

        json_t *cpus = json_array();

        for (size_t cpu = 0; cpu < map->cpu_limit; cpu++) {
            if (map->node_of_cpu[cpu] == (int)node)
                program_json_append(cpus, json_integer((json_int_t)cpu));
        }
        program_json_append(nodes, json_pack("{si sI so}", "id", (int)node, "bytes",
                                             (json_int_t)map->node_bytes[node], "cpus", cpus));
    }
    return nodes;
}

static void print_json(const struct device_type *types, const struct device_map *map)
{
    json_t *devices = json_array();

    for (size_t i = 0; i < PAPI_DEV_TYPE_ID__MAX_NUM; i++) {
        for (int device = 0; device < types[i].count; device++)
            program_json_append(devices, json_pack("{ss ss si ss}", "type",
                                                   i == PAPI_DEV_TYPE_ID__CPU ? "cpu" : "gpu",
                                                   "vendor", types[i].vendor, "id", device, "name",
                                                   device_name(&types[i], device)));
    }
    program_print_json(program_json_set(program_json_set(header_json(), "devices", devices),
                                        "nodes", nodes_json(map)));
}

int main(int argc, char **argv)
{
    struct device_type types[PAPI_DEV_TYPE_ID__MAX_NUM];
    struct device_map map;
    bool json = false;

    while (program_next_option(&program, argc, argv) == OPTION_JSON)
        json = true;
    program_check(PAPI_library_init(PAPI_VER_CURRENT));
    find_types(types);
    program_check(device_map_load(&map));
    if (json)
        print_json(types, &map);
    else
        print_devices(types, &map);
    device_map_free(&map);
    return program_finish(EXIT_SUCCESS);
}
