#include "counting/start_stop.h"

#include "base/error.h"
#include "base/unlikely.h"
#include "counting/defaults.h"
#include "counting/enabling.h"
#include "counting/first_turns.h"
#include "counting/handles.h"
#include "counting/idle.h"
#include "counting/members.h"
#include "counting/overflow.h"
#include "counting/reading.h"
#include "counting/sharing.h"

#include <string.h>

/* Backwards, so that the hardware's group is read last here and first at the stop. */
static inline int take_baseline(const struct plan *plan, bool is_watched)
{
    for (const struct group *group = plan->cumulative_end; group != plan->groups;) {
        group--;
        if (is_watched && group_is_read_before_start(group)) {
            for (size_t i = group->offset; i < group->offset + WORD_VALUES + group->count; i++)
                plan->baseline[i] = plan->origin[i];
            continue;
        }

        const int status = group->read_timed(group->counters, reading_in(plan->baseline, group));

        if (unlikely(status != PAPI_OK))
            return status;
    }
    return PAPI_OK;
}

static int enable(struct event_set *set)
{
    const struct plan *plan = &set->plan;

    idle_make_room_for(set);
    set_release_if_idle(set);
    if (set_counts_new_threads(set))
        timer_finish_all(false);

    const int status =
        set_uses_owners_counters(set) ? set_switch_on_beside_others(set) : plan_switch_on(plan);

    if (status != PAPI_OK)
        return status;
    set_note_enabled(set);
    for (size_t i = 0; i < plan->member_count; i++)
        plan->members[i].highest_estimate = 0;
    if (plan->is_multiplexed)
        first_turns_begin(set);
    else
        idle_choose_policy(set);
    return PAPI_OK;
}

static int check_and_enable(struct event_set *set)
{
    int status = set_check_bound(set);

    if (status == PAPI_OK && set->plan.member_count == 0)
        status = fail_with(PAPI_EINVAL, "the event set has no events; add one first");
    if (status == PAPI_OK)
        status = set_check_stopped(set);
    if (status == PAPI_OK)
        status = set_refresh(set);
    if (status != PAPI_OK)
        return status;
    set->holds_overflows = true;
    status = enable(set);
    if (status == PAPI_OK)
        set->state = set->owner->key;
    return status;
}

RARE static int abandon_start(struct event_set *set, int status)
{
    library_lock();
    set->state = STATE_STOPPED;
    set_disable(set, false);
    if (set->plan.snapshot_size > 0)
        memcpy(set->plan.latest, set->plan.baseline, set->plan.snapshot_size * sizeof(uint64_t));
    return reported(library_unlock_with(status));
}

int set_take_baseline(struct event_set *set)
{
    const int status = take_baseline(&set->plan, false);

    return unlikely(status != PAPI_OK) ? abandon_start(set, status) : PAPI_OK;
}

int set_enable_and_start(struct event_set *set)
{
    const struct plan *plan = &set->plan;

    library_lock();

    int status = check_and_enable(set);

    if (status != PAPI_OK)
        return reported(library_unlock_with(status));

    /* The owner counts less of the library if it unlocks first. */
    const bool has_lock = set->state != thread_key() || plan->is_multiplexed;

    if (!has_lock)
        library_unlock();
    if (!has_lock && !plan->is_watched)
        return SET_NEEDS_BASELINE;
    /* In the order of the stop, so that all groups' intervals are as long as their clock's. */
    status = plan->groups->clock ? read_groups(plan, plan->cumulative_end, plan->baseline)
                                 : take_baseline(plan, plan->is_watched);
    if (status != PAPI_OK)
        return unlock_if(has_lock, abandon_start(set, status));
    for (size_t i = 0; i < plan->snapshot_size; i++)
        plan->origin[i] = plan->baseline[i];
    if (plan->is_watched)
        overflow_begin(set);
    return unlock_if(has_lock, PAPI_OK);
}

/* What a group with periods counted after the final reading would bring its next interrupt before
 * the threshold, and so the call a whole period late. */
static int take_final_snapshot(struct event_set *set, bool with_opaque)
{
    const struct plan *plan = &set->plan;

    for (const struct group *group = plan->groups; group != plan->groups_end; group++)
        if (group->has_periods)
            group_switch(group, group->counters, false);

    const int status = set_take_final_snapshot(set, with_opaque);

    if (status == PAPI_OK)
        overflow_keep_progress(set);
    return status;
}

/* For a running set, after lock_unless_owner(). Returns with the lock taken once more. */
static int read_and_disable(struct event_set *set, bool with_opaque)
{
    const int status = set_is_counting(set) ? take_final_snapshot(set, with_opaque) : PAPI_OK;

    library_lock();
    set->state = STATE_STOPPED;
    overflow_end(set);

    const int disable_status = set_disable(set, false);

    return status == PAPI_OK ? disable_status : status;
}

/* The handler finds the set running, as at any other call, but with its final values. */
static int make_last_calls(struct event_set *set, bool with_opaque)
{
    const int handle = set->handle;

    set->state = STATE_LAST_CALLS;
    library_unlock();
    overflow_deliver_the_rest(set);
    library_lock();
    if (handle_find(handle) != set)
        return fail_with(PAPI_ENOEVST, "the overflow handler has destroyed the event set");
    set->holds_overflows = true;
    return library_unlock_with(read_and_disable(set, with_opaque));
}

RARE static int stop_and_disable(struct event_set *set, long long *values)
{
    const bool has_lock = lock_unless_owner(set);
    int status = set_check_bound(set);

    if (status == PAPI_OK && !set_is_running(set))
        status = fail_with(PAPI_ENOTRUN, "the event set is not running; call PAPI_start first");
    if (status != PAPI_OK)
        return reported(unlock_if(has_lock, status));

    const bool is_in_handler = atomic_exchange(&set->holds_overflows, true);

    status = read_and_disable(set, values != NULL);
    if (status == PAPI_OK && set->plan.is_watched && !has_lock && !is_in_handler)
        status = make_last_calls(set, values != NULL);
    /* A plain set that others kept off the counters is worth a failure even with no values. */
    if (status == PAPI_OK && (values || !set->options.multiplexed))
        status = set_deliver(set, set->plan.latest, values, INTERVAL_ENDS);
    return reported(unlock_if(has_lock, library_unlock_with(status)));
}

int set_stop(struct event_set *set, long long *values)
{
    if (state_of(set) == thread_key() && set->plan.may_stay_enabled &&
        set_read_exactly(set, values))
        return idle_enter(set);
    return stop_and_disable(set, values);
}
