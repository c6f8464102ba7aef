#include "core/component_info.h"

#include "core/components.h"
#include "core/event_set.h"
#include "core/library.h"
#include "os/error.h"
#include "os/signals.h"
#include "presets/preset_list.h"

#include <stdio.h>
#include <string.h>

_Static_assert(COMPONENT_MAX_PMUS <= PAPI_PMU_MAX, "every PMU's name has a place");

/* Filled once in a generation: other threads may be reading it. */
static struct slot {
    PAPI_component_info_t info;
    unsigned generation;
    bool is_complete;
} slots[COMPONENT_COUNT];

static void describe_names(int index, PAPI_component_info_t *info)
{
    const struct component *component = component_at(index);

    memset(info, 0, sizeof *info);
    snprintf(info->name, sizeof info->name, "%s", component->name);
    snprintf(info->short_name, sizeof info->short_name, "%s", component->short_name);
    snprintf(info->description, sizeof info->description, "%s", component->description);
    snprintf(info->version, sizeof info->version, "%s", PAPILLON_VERSION);
    info->CmpIdx = index;
}

static int count_event(void *context, const struct listed_event *event)
{
    PAPI_component_info_t *info = context;

    if (event->is_mask)
        info->cntr_umasks = true;
    else
        info->num_native_events++;
    return PAPI_OK;
}

static int count_presets(void)
{
    int count = 0;

    for (int i = 0; i < PRESET_COUNT; i++) {
        const struct event *event;

        count += catalog_find_code(PAPI_PRESET_MASK | i, &event) == PAPI_OK &&
                 event_check_countable(event) == PAPI_OK;
    }
    return count;
}

static int describe_abilities(int index, PAPI_component_info_t *info)
{
    const struct component *component = component_at(index);
    /* Only the kernel's counters follow other tasks and CPUs. */
    const bool is_perf_event = strcmp(component->name, "perf_event") == 0;
    struct component_facts facts;

    component_get_facts(index, &facts);
    for (size_t i = 0; i < COMPONENT_MAX_PMUS; i++)
        info->pmu_names[i] = (char *)facts.pmu_names[i];
    info->initialized = true;
    info->num_cntrs = facts.counter_count;
    info->num_mpx_cntrs = SET_MAX_EVENTS;
    info->num_preset_events = index == 0 ? count_presets() : 0;
    info->default_domain = PAPI_DOM_USER;
    info->available_domains = facts.available_domains;
    info->default_granularity = PAPI_GRN_THR;
    info->available_granularities =
        PAPI_GRN_THR | (is_perf_event ? PAPI_GRN_PROC | PAPI_GRN_SYS : 0);
    info->hardware_intr_sig = OVERFLOW_SIGNAL;
    info->hardware_intr = index == 0 || is_perf_event;
    info->kernel_multiplex = info->hardware_intr;
    info->posix1b_timers = true;
    info->fast_real_timer = true;
    info->fast_counter_read = facts.user_reads;
    info->attach = is_perf_event;
    info->cpu = is_perf_event;
    info->inherit = is_perf_event;
    return component->list(count_event, info);
}

/* False if the answer may be better next time. */
static bool describe(int index, PAPI_component_info_t *info)
{
    const char *reason;

    describe_names(index, info);
    if (library_level() == PAPI_NOT_INITED)
        return false;
    info->disabled = component_status(index, &reason);
    if (info->disabled == PAPI_OK)
        return describe_abilities(index, info) == PAPI_OK;
    snprintf(info->disabled_reason, sizeof info->disabled_reason, "%s", reason);
    return info->disabled != PAPI_ENOMEM && info->disabled != PAPI_ECOUNT;
}

const PAPI_component_info_t *component_info(int index)
{
    if (component_check_index(index) != PAPI_OK)
        return NULL;

    struct slot *slot = &slots[index];

    library_lock();
    if (!slot->is_complete || slot->generation != library_generation()) {
        PAPI_component_info_t fresh;

        slot->is_complete = describe(index, &fresh);
        slot->generation = library_generation();
        if (memcmp((const char *)&slot->info, (const char *)&fresh, sizeof fresh) != 0)
            memcpy(&slot->info, &fresh, sizeof fresh);
    }
    library_unlock();
    return &slot->info;
}
