/* Events that are counted together. They form one kernel group, or one for each core type of a
 * hybrid CPU and for each thread of a process, whose counts are added up. */
#ifndef PAPILLON_PERF_EVENT_GROUP_H
#define PAPILLON_PERF_EVENT_GROUP_H

#include "components/component.h"
#include "os/kernel.h"

/* In place of an index into the request: the event is there only for its times. */
#define SLOT_NONE SIZE_MAX

/* What read(2) gives before the values. */
enum { RECORD_COUNT, RECORD_ENABLED, RECORD_RUNNING, RECORD_VALUES };

struct kernel_event {
    int descriptor;
    size_t slot;
    uint64_t period;
    struct signal_source *overflow;
    uint64_t count_at_last_stop;
};

/* What a kernel group adds to the time in which the whole should have been counting. */
enum time_role { TIME_ADDS_ENABLED, TIME_ADDS_NOTHING, TIME_ADDS_RUNNING_ONLY };

struct kernel_group {
    struct kernel_group *next;
    enum time_role role;
    uint64_t running_ns_at_last_stop;
    size_t size;
    struct kernel_event events[]; /* The leader first. */
};

struct perf_group {
    struct counters head;
    size_t count;
    struct kernel_group *kernel_groups;
    uintptr_t reader; /* The key of the one thread that may use `pages`. */
    bool starts_at_exec;
    bool wants_pages;
    bool may_be_throttled; /* Hardware that interrupts, and the user has had no warning yet. */
    uint64_t spare_bits;   /* Above the width of its counters. */
    /* A page for each event of the request, then NULL; or only NULL, if they can't be used. */
    const struct perf_event_mmap_page *pages[];
};

int perf_group_open(const struct counter_request *request, struct counters **opened);
void perf_group_close(struct counters *counters);
void perf_group_prepare(struct counters *counters);
int perf_group_start(struct counters *counters);
int perf_group_stop(struct counters *counters);

/* In read.c. */
int perf_group_read(struct counters *counters, struct reading *reading);
int perf_group_read_timed(struct counters *counters, struct reading *reading);

/* In throttling.c. After a stop: warns if the kernel may have paused the counters in that run. */
void perf_group_check_throttling(struct perf_group *group);

#endif
