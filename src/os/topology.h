/* The machine's shape, as hwloc sees it. Each call loads it anew, which takes milliseconds. */
#ifndef PAPILLON_OS_TOPOLOGY_H
#define PAPILLON_OS_TOPOLOGY_H

#include <papi.h>
#include <stddef.h>
#include <stdint.h>

/* Fills the counts of CPUs, cores, sockets and nodes, and the caches. */
int topology_describe(PAPI_hw_info_t *info);

struct gpu {
    unsigned pci_vendor;
    char name[PAPI_MAX_STR_LEN];
};

/* CPUs and NUMA nodes are indexed by the kernel's numbers, which may have gaps. */
struct device_map {
    int *node_of_cpu; /* -1 in a gap. */
    size_t cpu_limit;
    uint64_t *node_bytes; /* 0 in a gap. */
    size_t node_limit;
    struct gpu *gpus;
    size_t gpu_count;
};

int device_map_load(struct device_map *map);
void device_map_free(struct device_map *map);

#endif
