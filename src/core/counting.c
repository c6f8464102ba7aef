/* Start, read and stop. For the thread that owns a set they are readings against a baseline, with
 * no lock and no allocation; what else they may need is out of line. */
#include "core/counting.h"

#include "core/defaults.h"
#include "core/handles.h"
#include "core/library.h"
#include "core/overflow.h"
#include "core/scheduling.h"
#include "core/values.h"
#include "os/error.h"
#include "os/thread_key.h"

#include <string.h>

#define RARE __attribute__((noinline))
#define unlikely(condition) __builtin_expect(!!(condition), 0)

enum warning { WARNED_OF_ESTIMATE = 1, WARNED_AT_READ = 2, WARNED_AT_STOP = 4 };

static inline uintptr_t gate_of(const struct event_set *set)
{
    return atomic_load_explicit(&set->gate, memory_order_acquire);
}

static int read_groups(const struct plan *plan, const struct group *end, uint64_t *snapshot)
{
    for (const struct group *group = plan->groups; group != end; group++) {
        const int status = group->read_timed(group->counters, reading_in(snapshot, group));

        if (unlikely(status != PAPI_OK))
            return status;
    }
    return PAPI_OK;
}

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

static const struct group *end_of_numbers(const struct plan *plan)
{
    const struct group *end = plan->cumulative_end;

    while (end != plan->groups_end && end->kind != VALUE_OPAQUE)
        end++;
    return end;
}

static bool is_first_warning(struct event_set *set, enum warning warning)
{
    return !(atomic_fetch_or(&set->warnings_given, warning) & warning);
}

static int judge(struct event_set *set, const struct event *event, PAPIX_quality_t quality,
                 enum warning occasion)
{
    const bool is_absent = quality.status == PAPIX_NOT_COUNTED;

    if (is_absent && quality.share == 0 && !set->options.multiplexed)
        return fail_with(PAPI_ECNFLCT,
                         "%s never got onto the counters, which others hold; count fewer events, "
                         "or stop the other users of the PMU",
                         event->name);
    if (is_absent && is_first_warning(set, occasion))
        warn_user("%s has no value and reads as 0: %s; PAPIX_read marks such values", event->name,
                  quality.share == 0 ? "it had no turn on the counters in so short an interval"
                                     : "its formula divides by zero or overflows");
    if (quality.status == PAPIX_ESTIMATED && !set->options.multiplexed &&
        is_first_warning(set, WARNED_OF_ESTIMATE))
        warn_user("%s is an estimate: it was on the counters for %d%% of the time, as others use "
                  "them too; PAPIX_read marks such values",
                  event->name, (int)(100 * quality.share));
    return PAPI_OK;
}

/* For callers that see no quality. Leaves `values` alone if it fails. */
static int deliver(struct event_set *set, const uint64_t *snapshot, long long *values,
                   enum warning occasion)
{
    const struct plan *plan = &set->plan;
    long long results[plan->member_count + 1];

    for (size_t i = 0; i < plan->member_count; i++) {
        const struct member *member = &plan->members[i];
        const PAPIX_quality_t quality = member_value(member, plan->baseline, snapshot, &results[i]);
        const int status = quality.status == PAPIX_MEASURED
                               ? PAPI_OK
                               : judge(set, member->event, quality, occasion);

        if (status != PAPI_OK)
            return status;
    }
    for (size_t i = 0; values && i < plan->member_count; i++)
        values[i] = results[i];
    return PAPI_OK;
}

/* Goes on with a read at the first group that missed time, if any, and scales. */
RARE static int finish_with_arithmetic(struct event_set *set, uint64_t *snapshot, long long *values,
                                       const struct group *group)
{
    const struct plan *plan = &set->plan;
    int status = PAPI_OK;

    if (group && group->read == group->read_timed)
        group = group->next;
    for (; group && status == PAPI_OK; group = group->next)
        status = group->read_timed(group->counters, reading_in(snapshot, group));
    if (status == PAPI_OK)
        status = deliver(set, snapshot, values,
                         snapshot == plan->latest ? WARNED_AT_STOP : WARNED_AT_READ);
    return reported(status);
}

RARE static int fail_to_read(void)
{
    return reported(error_code());
}

/* The owner's read of a running set. */
__attribute__((always_inline)) static inline int measure(struct event_set *set, uint64_t *snapshot,
                                                         long long *values)
{
    const struct group *group = set->plan.groups;

    do {
        if (unlikely(group->read(group->counters, reading_in(snapshot, group)) != PAPI_OK))
            return fail_to_read();
        if (unlikely(snapshot[group->offset] != set->plan.baseline[group->offset]))
            return finish_with_arithmetic(set, snapshot, values, group);
        group = group->next;
    } while (group);
    if (unlikely(!values || !plain_values(&set->plan, set->plan.baseline, snapshot, values)))
        return finish_with_arithmetic(set, snapshot, values, NULL);
    return PAPI_OK;
}

/* Another thread's set is read under the lock, since that thread may exit and close it. Returns
 * whether it took the lock. */
static bool begin_visit(const struct event_set *set)
{
    const uintptr_t gate = gate_of(set);
    const bool is_visitor = gate_is_running(gate) && gate != thread_key();

    if (is_visitor)
        library_lock();
    return is_visitor;
}

static int end_visit(bool has_lock, int status)
{
    return has_lock ? library_unlock_with(status) : status;
}

static bool is_counting(const struct event_set *set)
{
    const uintptr_t gate = gate_of(set);

    return gate_is_running(gate) && gate != GATE_LAST_CALLS && set->plan.is_open;
}

/* In any state and from any thread, within a visit. */
static int take_snapshot(const struct event_set *set, uint64_t *snapshot)
{
    const struct plan *plan = &set->plan;

    if (is_counting(set))
        return read_groups(plan, plan->groups_end, snapshot);
    for (size_t i = 0; i < plan->snapshot_size; i++)
        snapshot[i] = plan->latest[i];
    return set_check_bound(set);
}

RARE static int read_as_visitor(struct event_set *set, long long *values)
{
    const bool has_lock = begin_visit(set);
    uint64_t snapshot[set->plan.snapshot_size + 1];
    int status = take_snapshot(set, snapshot);

    if (status == PAPI_OK)
        status = deliver(set, snapshot, values, WARNED_AT_READ);
    return reported(end_visit(has_lock, status));
}

int event_set_read(struct event_set *set, long long *values)
{
    if (unlikely(gate_of(set) != thread_key()))
        return read_as_visitor(set, values);

    /* On the stack, because a signal handler may read the set in the middle of this. */
    uint64_t snapshot[set->plan.snapshot_size];

    return measure(set, snapshot, values);
}

int event_set_read_quality(struct event_set *set, long long *values, PAPIX_quality_t *quality)
{
    const struct plan *plan = &set->plan;
    const bool has_lock = begin_visit(set);
    uint64_t snapshot[plan->snapshot_size + 1];
    const int status = take_snapshot(set, snapshot);

    for (size_t i = 0; status == PAPI_OK && i < plan->member_count; i++)
        quality[i] = member_value(&plan->members[i], plan->baseline, snapshot, &values[i]);
    return end_visit(has_lock, status);
}

size_t event_set_snapshot_size(const struct event_set *set)
{
    return set->plan.snapshot_size;
}

RARE static int snapshot_as_visitor(const struct event_set *set, uint64_t *snapshot)
{
    const bool has_lock = begin_visit(set);

    return end_visit(has_lock, take_snapshot(set, snapshot));
}

int event_set_snapshot(struct event_set *set, uint64_t *snapshot)
{
    if (unlikely(gate_of(set) != thread_key()))
        return snapshot_as_visitor(set, snapshot);
    return read_groups(&set->plan, set->plan.groups_end, snapshot);
}

static bool is_misjudged(const struct member *member)
{
    for (size_t i = 0; i < member->event->term_count; i++) {
        const struct counters *counters = member->terms[i].group->counters;

        if (counters && counters->is_misjudged)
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
        if (plan->is_unsettled && is_misjudged(&plan->members[i])) {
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
    uint64_t needs_arithmetic = plan->cumulative_end != plan->groups_end || !plan->words;

    for (const struct group *group = plan->groups; group != plan->groups_end; group++)
        needs_arithmetic |= before[group->offset] ^ after[group->offset];
    if (unlikely(needs_arithmetic || !plain_values(plan, before, after, values)))
        return between_with_arithmetic(plan, before, after, values, quality);
    return true;
}

static int enable_and_open_gate(struct event_set *set)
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
    status = set_enable(set);
    if (status == PAPI_OK)
        set->gate = set->owner->key;
    return status;
}

RARE static int abandon_start(struct event_set *set, int status)
{
    library_lock();
    set->gate = GATE_STOPPED;
    set_disable(set, false);
    if (set->plan.snapshot_size > 0)
        memcpy(set->plan.latest, set->plan.baseline, set->plan.snapshot_size * sizeof(uint64_t));
    return reported(library_unlock_with(status));
}

RARE static int enable_and_start(struct event_set *set)
{
    library_lock();

    int status = enable_and_open_gate(set);

    if (status != PAPI_OK)
        return reported(library_unlock_with(status));

    /* The owner counts less of the library if it unlocks first. */
    const bool is_owner = set->gate == thread_key();

    if (is_owner)
        library_unlock();
    status = take_baseline(&set->plan, set->plan.is_watched);
    if (status != PAPI_OK)
        status = abandon_start(set, status);
    else if (set->plan.is_watched)
        overflow_begin(set);
    return end_visit(!is_owner, status);
}

int event_set_start(struct event_set *set)
{
    const uintptr_t key = thread_key();
    uintptr_t parked = key + GATE_PARKED;

    if (unlikely(!atomic_compare_exchange_strong_explicit(
            &set->gate, &parked, key, memory_order_acquire, memory_order_relaxed)))
        return enable_and_start(set);

    const int status = take_baseline(&set->plan, false);

    return unlikely(status != PAPI_OK) ? abandon_start(set, status) : PAPI_OK;
}

/* After a failed read, later reads of the stopped set must fail too, not give part of a count. */
static void mark_as_never_counted(const struct plan *plan)
{
    for (const struct group *group = plan->groups; group != plan->cumulative_end; group++) {
        plan->latest[group->offset + WORD_MISSED] = plan->baseline[group->offset + WORD_MISSED] + 1;
        plan->latest[group->offset + WORD_ENABLED] = plan->baseline[group->offset + WORD_ENABLED];
    }
}

static int read_into_latest(const struct plan *plan, bool with_opaque)
{
    const struct group *end = with_opaque ? plan->groups_end : end_of_numbers(plan);
    const int status = read_groups(plan, end, plan->latest);

    for (size_t i = end == plan->groups_end ? SIZE_MAX : end->offset; i < plan->snapshot_size; i++)
        plan->latest[i] = 0;
    if (status != PAPI_OK)
        mark_as_never_counted(plan);
    return status;
}

void set_take_final_snapshot(struct event_set *set)
{
    read_into_latest(&set->plan, false);
}

/* For a running set, within a visit. Returns with the lock taken once more. */
static int read_and_disable(struct event_set *set, bool with_opaque)
{
    const int status = is_counting(set) ? read_into_latest(&set->plan, with_opaque) : PAPI_OK;

    library_lock();
    set->gate = GATE_STOPPED;
    overflow_end(set);

    const int disable_status = set_disable(set, false);

    return status == PAPI_OK ? disable_status : status;
}

/* The handler finds the set running, as at any other call, but with its final values. */
static int make_last_calls(struct event_set *set, bool with_opaque)
{
    const int handle = set->handle;

    set->gate = GATE_LAST_CALLS;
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
    const bool has_lock = begin_visit(set);
    int status = set_check_bound(set);

    if (status == PAPI_OK && !set_is_running(set))
        status = fail_with(PAPI_ENOTRUN, "the event set is not running; call PAPI_start first");
    if (status != PAPI_OK)
        return reported(end_visit(has_lock, status));

    const bool is_in_handler = atomic_exchange(&set->holds_overflows, true);

    status = read_and_disable(set, values != NULL);
    if (status == PAPI_OK && set->plan.is_watched && !has_lock && !is_in_handler)
        status = make_last_calls(set, values != NULL);
    if (status == PAPI_OK)
        status = deliver(set, set->plan.latest, values, WARNED_AT_STOP);
    return reported(end_visit(has_lock, library_unlock_with(status)));
}

RARE static int fail_to_stop(struct event_set *set, int status)
{
    library_lock();
    set->gate = GATE_STOPPED;
    set_disable(set, false);
    mark_as_never_counted(&set->plan);
    return library_unlock_with(status);
}

int event_set_stop(struct event_set *set, long long *values)
{
    const uintptr_t key = thread_key();

    if (unlikely(gate_of(set) != key ||
                 !atomic_load_explicit(&set->stays_enabled, memory_order_relaxed)))
        return stop_and_disable(set, values);

    const int status = measure(set, set->plan.latest, values);

    if (unlikely(status != PAPI_OK))
        return fail_to_stop(set, status);
    atomic_store_explicit(&set->gate, key + GATE_PARKED, memory_order_release);
    return PAPI_OK;
}

/* Moves the baseline up to a snapshot, or clears what a stopped set has kept. */
static int restart_from(struct event_set *set, const uint64_t *snapshot)
{
    const struct plan *plan = &set->plan;
    const size_t cumulative_size = plan->cumulative_end == plan->groups_end
                                       ? plan->snapshot_size
                                       : plan->cumulative_end->offset;

    for (size_t i = 0; i < cumulative_size; i++)
        plan->baseline[i] = snapshot[i];
    for (size_t i = cumulative_size; i < plan->snapshot_size; i++)
        plan->latest[i] = 0;
    for (const struct group *group = plan->groups; group != plan->groups_end; group++) {
        const int status =
            group->component->rebase && is_counting(set)
                ? group->component->rebase(group->counters, reading_in(plan->baseline, group))
                : PAPI_OK;

        if (status != PAPI_OK)
            return status;
    }
    return PAPI_OK;
}

int event_set_reset(struct event_set *set)
{
    const struct plan *plan = &set->plan;
    const bool has_lock = begin_visit(set);
    uint64_t snapshot[plan->snapshot_size + 1];
    const int status = is_counting(set) ? read_groups(plan, plan->cumulative_end, snapshot)
                                        : take_snapshot(set, snapshot);

    return end_visit(has_lock, status == PAPI_OK ? restart_from(set, snapshot) : status);
}

int event_set_accumulate(struct event_set *set, long long *values)
{
    const struct plan *plan = &set->plan;
    const bool has_lock = begin_visit(set);
    uint64_t snapshot[plan->snapshot_size + 1];
    long long counts[plan->member_count + 1];
    int status = take_snapshot(set, snapshot);

    for (size_t i = 0; plan->is_unsettled && i < plan->member_count && status == PAPI_OK; i++)
        if (is_misjudged(&plan->members[i]))
            status = fail_with(PAPI_ENOSUPP,
                               "%s was registered after the start and is no whole count, so it "
                               "can't be accumulated; start the set again",
                               plan->members[i].event->name);
    if (status == PAPI_OK)
        status = deliver(set, snapshot, counts, WARNED_AT_READ);
    if (status != PAPI_OK)
        return end_visit(has_lock, status);
    for (size_t i = 0; i < plan->member_count; i++)
        member_accumulate(&plan->members[i], counts[i], &values[i]);
    return end_visit(has_lock, restart_from(set, snapshot));
}

static int check_writable(const struct plan *plan, size_t index)
{
    const struct member *member = &plan->members[index];
    const struct term *term = member->terms;
    bool is_writable = !member->event->formula &&
                       (term->group->component->write ||
                        (term->group->kind == VALUE_CUMULATIVE && term->type != VALUE_DOUBLE));

    for (size_t i = 0; i < index; i++)
        is_writable &= plan->members[i].terms->word != term->word;
    if (!is_writable)
        return fail_with(PAPI_ENOSUPP,
                         "%s is derived, shares its counter or is not a count, so it can't be "
                         "written; use PAPI_reset",
                         member->event->name);
    return PAPI_OK;
}

/* A counter that can't be set is given the baseline from which it would have the value. */
static int write_running(struct event_set *set, const long long *values)
{
    const struct plan *plan = &set->plan;
    uint64_t snapshot[plan->snapshot_size];
    int status = PAPI_OK;

    for (size_t i = 0; i < plan->member_count && status == PAPI_OK; i++)
        status = check_writable(plan, i);
    if (status == PAPI_OK)
        status = read_groups(plan, plan->cumulative_end, snapshot);
    for (size_t i = 0; i < plan->member_count && status == PAPI_OK; i++) {
        const struct group *group = plan->members[i].terms->group;
        const size_t word = plan->members[i].terms->word;

        if (group->component->write) {
            status = group->component->write(group->counters, word - group->offset - WORD_VALUES,
                                             (uint64_t)values[i]);
            continue;
        }
        memcpy(plan->baseline + group->offset, snapshot + group->offset, sizeof(struct reading));
        plan->baseline[word] = snapshot[word] - (uint64_t)values[i];
    }
    return status;
}

int event_set_write(struct event_set *set, const long long *values)
{
    const bool has_lock = begin_visit(set);

    return end_visit(has_lock,
                     is_counting(set) ? write_running(set, values) : set_check_bound(set));
}
