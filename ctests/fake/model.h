/* The fake kernel's state. It uses no heap, so that tests can make malloc fail. */
#ifndef PAPILLON_FAKE_MODEL_H
#define PAPILLON_FAKE_MODEL_H

#include "fake/fake_kernel.h"

enum { MAX_EVENTS = 4096, MAX_TASKS = 512, MAX_PLACED = 128, MAX_FOREIGN = 32, MAX_RATES = 64 };

enum event_state { STATE_ERROR, STATE_OFF, STATE_INACTIVE, STATE_ACTIVE };

/* The events of one task, or the CPU-wide ones of one CPU. */
struct context {
    pid_t task; /* -1 for a CPU. */
    unsigned cpu;
    struct fake_event *groups; /* Leaders, in the order in which they get counters. */
    uint64_t clock;
    uint64_t turn_ns; /* Since the last rotation. */
    bool must_rotate;
};

struct fake_event {
    uint64_t id;    /* 0 for a free slot. */
    int descriptor; /* -1 once closed; a mapping keeps the event alive. */
    struct perf_event_attr attr;
    const struct fake_pmu *pmu;
    struct fake_config config;
    int cpu;
    struct context *context;
    struct fake_event *leader, *next_member, *next_group;
    enum event_state state;
    uint64_t count, enabled_ns, running_ns;
    unsigned counter;
    uint64_t count_at_wrap; /* The register holds count - count_at_wrap. */
    uint64_t period_left;
    struct perf_event_mmap_page *page;
    int signal;
    pid_t signalled_thread;
};

struct foreign_event {
    const struct fake_pmu *pmu;
    uint64_t config;
};

struct rate {
    const struct fake_pmu *pmu;
    uint64_t config;
    uint64_t per_nanosecond;
};

struct failure {
    int successes, failures, error;
};

struct model {
    struct fake_machine machine;
    int paranoid, seccomp_errno;
    bool privileged, user_reads, user_time, watchdog, late_overflows;
    struct foreign_event foreign[MAX_FOREIGN];
    struct rate rates[MAX_RATES];
    struct failure failures[FAKE_CALLS];
    struct fake_statistics statistics;
    void (*interrupt_user_read)(void);
    struct context cpus[FAKE_MAX_CPUS];
    struct context tasks[MAX_TASKS];
    size_t foreign_count, rate_count, task_count, slots_used;
    uint64_t latest_id;
};

extern struct model model;
extern struct fake_event model_events[MAX_EVENTS];
extern const struct fake_pmu model_software_pmu;

/* NOLINTBEGIN(bugprone-macro-parentheses): the first arguments are declared here. */
#define FOR_EACH_GROUP(leader, context) \
    for (struct fake_event *leader = (context)->groups; leader; (leader) = (leader)->next_group)
#define FOR_EACH_MEMBER(event, leader) \
    for (struct fake_event *event = (leader); event; (event) = (event)->next_member)
/* NOLINTEND(bugprone-macro-parentheses) */

/* model.c. The lock blocks signals too, since handlers read counters. */
void model_lock(void);
void model_unlock(void);
_Noreturn void model_panic(const char *what);
const struct fake_pmu *pmu_named(const char *name);
bool pmu_is_core(const struct fake_pmu *pmu);
bool pmu_serves(const struct fake_pmu *pmu, unsigned cpu);
bool pmu_map_generic(const struct fake_pmu *pmu, uint32_t type, uint64_t config, uint64_t *raw);
unsigned first_cpu_of_socket(unsigned cpu);
struct context *task_context(pid_t task); /* 0: the calling thread. */
struct fake_event *event_of_descriptor(int descriptor);

/* Counts the call and lets its time pass. Returns 0, or the errno that a test asked for. */
int model_enter(enum fake_call call);

/* Unlocks. Returns false, with errno set, if there is an error. */
bool model_leave(int error);

/* scheduler.c */
const struct fake_pmu *group_pmu(struct fake_event *leader);
bool group_would_fit(struct fake_event *leader, const struct fake_event *newcomer);
void append_group(struct fake_event *leader);
void unlink_group(struct fake_event *leader);
void schedule(struct context *context);
void schedule_all(void);

/* activity.c */
void pass_time(struct context *context, uint64_t nanoseconds);

/* page.c */
void program_counter(struct fake_event *event);

#endif
