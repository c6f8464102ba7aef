/* Which groups are on the counters. As in Linux: CPU-wide and foreign events, then pinned groups,
 * then the others in turn, up to the first that doesn't fit. */
#include "fake/model.h"

static uint64_t allowed_counters(const struct fake_pmu *pmu, struct fake_config config)
{
    return pmu->counters & (pmu->allowed ? pmu->allowed(config) : UINT32_MAX);
}

bool fake_place_by_weight(const struct fake_pmu *pmu, const struct fake_config *events,
                          size_t count, unsigned *counters)
{
    uint64_t unused = pmu->counters;

    for (int weight = 0; weight <= __builtin_popcountll(pmu->counters); weight++) {
        for (size_t i = 0; i < count; i++) {
            const uint64_t allowed = allowed_counters(pmu, events[i]);
            const uint64_t choices = allowed & unused;
            const uint64_t fixed = choices >> FAKE_FIRST_FIXED << FAKE_FIRST_FIXED;

            if (__builtin_popcountll(allowed) != weight)
                continue;
            if (!choices)
                return false;
            counters[i] = (unsigned)__builtin_ctzll(fixed ? fixed : choices);
            unused &= ~(UINT64_C(1) << counters[i]);
        }
    }
    return true;
}

/* What one PMU has been asked to count. */
struct load {
    const struct fake_pmu *pmu;
    size_t count;
    struct fake_config configs[MAX_PLACED];
    struct fake_event *owners[MAX_PLACED]; /* NULL for events of other contexts. */
};

static bool load_event(struct load *load, struct fake_config config, struct fake_event *owner)
{
    if (load->count == MAX_PLACED)
        return false;
    load->configs[load->count] = config;
    load->owners[load->count++] = owner;
    return true;
}

static bool place(const struct load *load, unsigned *counters)
{
    const struct fake_pmu *pmu = load->pmu;

    return load->count <= (size_t)__builtin_popcountll(pmu->counters) &&
           (pmu->place ? pmu->place : fake_place_by_weight)(pmu, load->configs, load->count,
                                                            counters);
}

const struct fake_pmu *group_pmu(struct fake_event *leader)
{
    FOR_EACH_MEMBER (event, leader)
        if (event->pmu != &model_software_pmu)
            return event->pmu;
    return &model_software_pmu;
}

/* On an empty PMU, which is all that opening checks. */
bool group_would_fit(struct fake_event *leader, const struct fake_event *newcomer)
{
    struct load load = {.pmu = newcomer->pmu};
    unsigned counters[MAX_PLACED];

    FOR_EACH_MEMBER (event, leader)
        if (event->pmu == load.pmu)
            load_event(&load, event->config, NULL);
    return load_event(&load, newcomer->config, NULL) && place(&load, counters);
}

static void load_other_users(struct load *load, const struct context *context)
{
    struct fake_config watchdog = {0};

    if (model.watchdog &&
        pmu_map_generic(load->pmu, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, &watchdog.config))
        load_event(load, watchdog, NULL);
    for (size_t i = 0; i < model.foreign_count; i++)
        if (model.foreign[i].pmu == load->pmu)
            load_event(load, (struct fake_config){.config = model.foreign[i].config}, NULL);
    if (context->task < 0)
        return;
    FOR_EACH_GROUP (leader, &model.cpus[context->cpu])
        FOR_EACH_MEMBER (event, leader)
            if (event->pmu == load->pmu && event->state == STATE_ACTIVE)
                load_event(load, event->config, NULL);
}

static bool switch_on(struct load *load, struct fake_event *leader)
{
    const size_t count_before = load->count;
    unsigned counters[MAX_PLACED];

    if (load->pmu != &model_software_pmu) {
        FOR_EACH_MEMBER (event, leader)
            if (event->pmu == load->pmu && event->state > STATE_OFF)
                load_event(load, event->config, event);
        if (!place(load, counters)) {
            load->count = count_before;
            return false;
        }
        for (size_t i = 0; i < load->count; i++)
            if (load->owners[i])
                load->owners[i]->counter = counters[i];
    }
    FOR_EACH_MEMBER (event, leader)
        if (event->state > STATE_OFF)
            event->state = STATE_ACTIVE;
    return true;
}

static bool waits_for(const struct fake_pmu *pmu, struct fake_event *leader)
{
    return leader->state == STATE_INACTIVE && group_pmu(leader) == pmu &&
           (leader->cpu < 0 || (unsigned)leader->cpu == leader->context->cpu);
}

static void schedule_pmu(struct context *context, const struct fake_pmu *pmu)
{
    struct load load = {.pmu = pmu};

    load_other_users(&load, context);
    FOR_EACH_GROUP (leader, context)
        if (leader->attr.pinned && waits_for(pmu, leader) && !switch_on(&load, leader))
            leader->state = STATE_ERROR;
    FOR_EACH_GROUP (leader, context) {
        if (waits_for(pmu, leader) && !switch_on(&load, leader)) {
            context->must_rotate = true;
            return;
        }
    }
}

static void schedule_context(struct context *context)
{
    if (!context->groups)
        return;
    FOR_EACH_GROUP (leader, context)
        FOR_EACH_MEMBER (event, leader)
            if (event->state == STATE_ACTIVE)
                event->state = STATE_INACTIVE;
    context->must_rotate = false;
    for (const struct fake_pmu *const *pmu = model.machine.pmus; *pmu; pmu++)
        if (pmu_serves(*pmu, context->cpu))
            schedule_pmu(context, *pmu);
    FOR_EACH_GROUP (leader, context)
        FOR_EACH_MEMBER (event, leader)
            program_counter(event);
}

void schedule(struct context *context)
{
    schedule_context(context);
    for (size_t i = 0; context->task < 0 && i < model.task_count; i++)
        if (model.tasks[i].cpu == context->cpu)
            schedule_context(&model.tasks[i]);
}

void schedule_all(void)
{
    for (unsigned cpu = 0; cpu < model.machine.cpu_count; cpu++)
        schedule(&model.cpus[cpu]);
}

void append_group(struct fake_event *leader)
{
    struct fake_event **link = &leader->context->groups;

    while (*link)
        link = &(*link)->next_group;
    *link = leader;
    leader->next_group = NULL;
}

void unlink_group(struct fake_event *leader)
{
    struct fake_event **link = &leader->context->groups;

    while (*link != leader)
        link = &(*link)->next_group;
    *link = leader->next_group;
}
