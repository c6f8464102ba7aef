#include "counting/reading.h"

#include "base/error.h"
#include "base/unlikely.h"
#include "components/dynamic_event.h"
#include "counting/defaults.h"
#include "counting/values.h"

enum warning { WARNED_OF_ESTIMATE = 1, WARNED_OF_NO_TURN = 2, WARNED_OF_FORMULA = 4 };

static bool is_first_warning(struct event_set *set, enum warning warning)
{
    return !(atomic_fetch_or(&set->warnings_given, warning) & warning);
}

static int judge(struct event_set *set, const struct event *event, PAPIX_quality_t quality,
                 enum occasion occasion, long long *value)
{
    if (quality.status == PAPIX_ESTIMATED) {
        if (!set->options.multiplexed && is_first_warning(set, WARNED_OF_ESTIMATE))
            warn_user("%s is an estimate: it was on the counters for %d%% of the time, as others "
                      "use them too; PAPIX_read marks such values",
                      event->name, (int)(100 * quality.share));
        return PAPI_OK;
    }
    if (quality.share != 0) {
        if (is_first_warning(set, WARNED_OF_FORMULA))
            warn_user("%s has no value and reads as 0: its formula divides by zero or overflows; "
                      "PAPIX_read marks such values",
                      event->name);
        return PAPI_OK;
    }
    *value = PAPIX_NO_COUNT;
    if (!set->options.multiplexed)
        return fail_with(PAPI_ECNFLCT,
                         "%s never got onto the counters, which others hold; count fewer events, "
                         "or stop the other users of the PMU",
                         event->name);
    if (occasion == INTERVAL_ENDS)
        return fail_with(PAPI_ECNFLCT,
                         "%s had no turn on the counters in so short a run; measure more work, or "
                         "fewer events at a time",
                         event->name);
    if (is_first_warning(set, WARNED_OF_NO_TURN))
        warn_user("%s has had no turn on the counters yet, and reads as -1 until it has",
                  event->name);
    return PAPI_OK;
}

int set_deliver(struct event_set *set, const uint64_t *snapshot, long long *values,
                enum occasion occasion)
{
    const struct plan *plan = &set->plan;
    int status = PAPI_OK;

    for (size_t i = 0; i < plan->member_count; i++) {
        struct member *member = &plan->members[i];
        long long value;
        const PAPIX_quality_t quality = member_total(plan, member, snapshot, &value);
        const int result = quality.status == PAPIX_MEASURED
                               ? PAPI_OK
                               : judge(set, member->event, quality, occasion, &value);

        status = result == PAPI_OK ? status : result;
        if (values)
            values[i] = value;
    }
    return status;
}

/* Stops at, and returns, the first group that has missed time or can't be read. */
__attribute__((always_inline)) static inline const struct group *
read_while_exact(const struct plan *plan, uint64_t *snapshot, int *status)
{
    const struct group *group = plan->groups;

    do {
        *status = group->read(group->counters, reading_in(snapshot, group));
        if (unlikely(*status != PAPI_OK ||
                     snapshot[group->offset] != plan->baseline[group->offset]))
            break;
        group = group->next;
    } while (group);
    return group;
}

/* Goes on with a read at the first group that missed time, if any, and scales. */
RARE static int finish_with_arithmetic(struct event_set *set, uint64_t *snapshot, long long *values,
                                       const struct group *group, int status)
{
    if (group && group->read == group->read_timed)
        group = group->next;
    for (; group && status == PAPI_OK; group = group->next)
        status = group->read_timed(group->counters, reading_in(snapshot, group));
    return reported(status == PAPI_OK ? set_deliver(set, snapshot, values, INTERVAL_GOES_ON)
                                      : status);
}

bool set_read_exactly(struct event_set *set, long long *values)
{
    const struct plan *plan = &set->plan;
    int status;

    return !read_while_exact(plan, plan->latest, &status) &&
           (!values || plain_values(plan, plan->baseline, plan->latest, values) ||
            set_deliver(set, plan->latest, values, INTERVAL_ENDS) == PAPI_OK);
}

int set_take_snapshot(const struct event_set *set, uint64_t *snapshot)
{
    const struct plan *plan = &set->plan;

    if (set_is_counting(set))
        return read_groups(plan, plan->groups_end, snapshot);
    for (size_t i = 0; i < plan->snapshot_size; i++)
        snapshot[i] = plan->latest[i];
    return set_check_bound(set);
}

RARE static int read_in_any_state(struct event_set *set, long long *values)
{
    const bool has_lock = lock_unless_owner(set);
    uint64_t snapshot[set->plan.snapshot_size + 1];
    int status = set_take_snapshot(set, snapshot);

    if (status == PAPI_OK)
        status = set_deliver(set, snapshot, values, INTERVAL_GOES_ON);
    return reported(unlock_if(has_lock, status));
}

int set_read(struct event_set *set, long long *values)
{
    if (unlikely(state_of(set) != thread_key()))
        return read_in_any_state(set, values);

    /* On the stack, because a signal handler may read the set in the middle of this. */
    uint64_t snapshot[set->plan.snapshot_size];
    int status;
    const struct group *inexact = read_while_exact(&set->plan, snapshot, &status);

    if (unlikely(inexact || !plain_values(&set->plan, set->plan.baseline, snapshot, values)))
        return finish_with_arithmetic(set, snapshot, values, inexact, status);
    return PAPI_OK;
}

int event_set_read_quality(struct event_set *set, long long *values, PAPIX_quality_t *quality)
{
    const struct plan *plan = &set->plan;
    const bool has_lock = lock_unless_owner(set);
    uint64_t snapshot[plan->snapshot_size + 1];
    const int status = set_take_snapshot(set, snapshot);

    for (size_t i = 0; status == PAPI_OK && i < plan->member_count; i++)
        quality[i] = member_total(plan, &plan->members[i], snapshot, &values[i]);
    return unlock_if(has_lock, status);
}

size_t event_set_snapshot_size(const struct event_set *set)
{
    return set->plan.snapshot_size;
}

RARE static int snapshot_in_any_state(const struct event_set *set, uint64_t *snapshot)
{
    const bool has_lock = lock_unless_owner(set);

    return unlock_if(has_lock, set_take_snapshot(set, snapshot));
}

int event_set_snapshot(struct event_set *set, uint64_t *snapshot)
{
    if (unlikely(state_of(set) != thread_key()))
        return snapshot_in_any_state(set, snapshot);
    return read_groups(&set->plan, set->plan.groups_end, snapshot);
}

bool member_has_changed_kind(const struct member *member)
{
    for (size_t i = 0; i < member->event->term_count; i++) {
        const struct group *group = member->terms[i].group;
        const struct dynamic_event *dynamic = group->specs[0]->dynamic;

        if (dynamic && group->counters && dynamic->has_changed_kind(group->counters))
            return true;
    }
    return false;
}

RARE static bool between_with_arithmetic(const struct plan *plan, const uint64_t *before,
                                         const uint64_t *after, long long *values,
                                         PAPIX_quality_t *quality)
{
    bool is_measured = true;

    for (size_t i = 0; i < plan->member_count; i++) {
        quality[i] = member_value(&plan->members[i], before, after, &values[i]);
        if (plan->has_dynamic_events && member_has_changed_kind(&plan->members[i])) {
            values[i] = 0;
            quality[i] = (PAPIX_quality_t){PAPIX_NOT_COUNTED, 0};
        }
        is_measured &= quality[i].status == PAPIX_MEASURED;
    }
    return is_measured;
}

bool event_set_between(const struct event_set *set, const uint64_t *before, const uint64_t *after,
                       long long *values, PAPIX_quality_t *quality)
{
    const struct plan *plan = &set->plan;
    /* Unlike a baseline, `before` holds readings of what is not cumulative too. */
    uint64_t needs_arithmetic = plan->cumulative_end != plan->groups_end;

    for (const struct group *group = plan->groups; group != plan->groups_end; group++)
        needs_arithmetic |= before[group->offset] ^ after[group->offset];
    if (unlikely(needs_arithmetic || !plan->words || !plain_values(plan, before, after, values)))
        return between_with_arithmetic(plan, before, after, values, quality);
    return true;
}

static const struct group *end_of_numbers(const struct plan *plan)
{
    const struct group *end = plan->cumulative_end;

    while (end != plan->groups_end && end->kind != VALUE_OPAQUE)
        end++;
    return end;
}

static void mark_as_never_counted(const struct plan *plan)
{
    for (const struct group *group = plan->groups; group != plan->cumulative_end; group++) {
        plan->latest[group->offset + WORD_MISSED] = plan->baseline[group->offset + WORD_MISSED] + 1;
        plan->latest[group->offset + WORD_ENABLED] = plan->baseline[group->offset + WORD_ENABLED];
    }
}

int set_take_final_snapshot(struct event_set *set, bool with_opaque)
{
    const struct plan *plan = &set->plan;
    const struct group *end = with_opaque ? plan->groups_end : end_of_numbers(plan);
    const int status = read_groups(plan, end, plan->latest);

    for (size_t i = end == plan->groups_end ? SIZE_MAX : end->offset; i < plan->snapshot_size; i++)
        plan->latest[i] = 0;
    if (status != PAPI_OK)
        mark_as_never_counted(plan);
    return status;
}
