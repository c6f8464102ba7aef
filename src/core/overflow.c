#include "core/overflow.h"

#include "core/defaults.h"
#include "core/histogram.h"
#include "core/library.h"
#include "core/set_state.h"
#include "core/values.h"
#include "os/clock.h"
#include "os/error.h"
#include "os/signals.h"
#include "os/thread_key.h"

#include <stdlib.h>
#include <ucontext.h>

enum { VECTOR_BITS = 64 };

int overflow_refuse_attached(void)
{
    return fail_with(PAPI_EINVAL, "a set that is attached to a task can't overflow; watch the "
                                  "event in that task itself");
}

static int check_watchable(const struct event_set *set, const struct event *event, size_t index,
                           const struct watch *watch)
{
    if (watch->threshold == 0)
        return set->plan.members[index].watch.threshold != 0
                   ? PAPI_OK
                   : fail_with(PAPI_EINVAL, "%s has no threshold to turn off", event->name);
    if (set->options.target.task != 0)
        return overflow_refuse_attached();
    if (index >= VECTOR_BITS)
        return fail_with(PAPI_ECOUNT, "only a set's first %d events can overflow; add %s sooner",
                         VECTOR_BITS, event->name);
    if (event->spec.kind == VALUE_OPAQUE || event->spec.type == VALUE_DOUBLE)
        return fail_with(PAPI_ENOSUPP, "%s is not a whole number, so it can't overflow",
                         event->name);
    for (size_t i = 0; i < event->term_count; i++)
        if (event->terms[i]->spec.read_may_block)
            return fail_with(PAPI_ENOSUPP,
                             "%s can't be read in a signal handler, so it can't overflow",
                             event->name);
    return PAPI_OK;
}

static int set_watch(struct event_set *set, const struct event *event, const struct watch *watch,
                     PAPI_overflow_handler_t handler)
{
    size_t index;
    int status = set_check_bound(set);

    if (status == PAPI_OK)
        status = set_check_stopped(set);
    if (status == PAPI_OK)
        status = set_find_member(set, event, PAPI_ENOEVNT, &index);
    if (status == PAPI_OK)
        status = check_watchable(set, event, index, watch);
    if (status != PAPI_OK)
        return status;

    struct member *members = set_copy_members(set);

    if (!members)
        return fail_no_memory();
    members[index].watch = watch->threshold != 0 ? *watch : (struct watch){0};
    status = set_rebuild(set, members, set->plan.member_count, &set->options);
    free(members);
    if (status == PAPI_OK && handler && watch->threshold != 0)
        set->handler = handler;
    return status;
}

int event_set_watch(struct event_set *set, const struct event *event, const struct watch *watch,
                    PAPI_overflow_handler_t handler)
{
    library_lock();
    return library_unlock_with(set_watch(set, event, watch, handler));
}

void overflow_begin(struct event_set *set)
{
    const struct plan *plan = &set->plan;

    for (size_t i = 0; i < plan->snapshot_size; i++)
        plan->origin[i] = plan->baseline[i];
    for (size_t i = 0; i < plan->member_count; i++)
        plan->members[i].watch.delivered = 0;
    set->latest_address = NULL;
    if (set->timer)
        signal_timer_set(set->timer, defaults.poll_interval_ns);
    set->holds_overflows = false;
}

void overflow_end(struct event_set *set)
{
    if (set->timer)
        signal_timer_set(set->timer, 0);
}

struct sample {
    void *address;
    void *context;
    bool is_hurried; /* The program must get on, so calls that are left wait for the next signal. */
};

/* A handler that causes more than a threshold of events would never catch up. */
static bool is_out_of_time(uint64_t calls, int64_t *deadline)
{
    const uint64_t calls_between_looks = 16;

    if (calls % calls_between_looks != 0)
        return false;
    if (calls == calls_between_looks)
        *deadline = clock_monotonic_ns() + defaults.poll_interval_ns / 2;
    return clock_monotonic_ns() > *deadline;
}

/* Returns how many calls were due. */
static uint64_t catch_up(struct event_set *set, size_t index, const uint64_t *snapshot,
                         struct sample sample)
{
    const uint64_t plan_serial = set->plan.serial;
    const uintptr_t gate = set->gate;
    struct member *member = &set->plan.members[index];
    struct watch *watch = &member->watch;
    int64_t deadline = 0;
    long long count;

    member_value(member, set->plan.origin, snapshot, &count);
    if (count <= 0 || (uint64_t)count / watch->threshold <= watch->delivered)
        return 0;

    const uint64_t total = (uint64_t)count / watch->threshold;
    const uint64_t due = total - watch->delivered;

    if (watch->histogram.region_count > 0) {
        histogram_add(&watch->histogram, sample.address, due,
                      (double)((uint64_t)count % watch->threshold) / (double)watch->threshold);
        watch->delivered = total;
        return due;
    }
    for (uint64_t calls = 1; calls <= due; calls++) {
        watch->delivered++;
        set->handler(set->handle, sample.address, (long long)(1ULL << index), sample.context);
        /* The handler may have stopped, restarted or changed the set. */
        if (set->gate != gate || set->plan.serial != plan_serial || watch->delivered == 0 ||
            (sample.is_hurried && is_out_of_time(calls, &deadline)))
            break;
    }
    return due;
}

/* Only its own groups: others may be opaque, or unsafe to read here. */
static bool read_member(const struct member *member, uint64_t *snapshot)
{
    for (size_t i = 0; i < member->event->term_count; i++) {
        const struct group *group = member->terms[i].group;

        if ((i == 0 || group != member->terms[i - 1].group) &&
            group->read_timed(group->counters, reading_in(snapshot, group)) != PAPI_OK)
            return false;
    }
    return true;
}

static bool deliver_what_is_due(struct event_set *set, void *context)
{
    const struct plan *plan = &set->plan;
    const uint64_t plan_serial = plan->serial;
    const struct sample sample = {signal_context_address(context), context, true};
    uint64_t snapshot[plan->snapshot_size];
    bool is_behind = false;

    set->latest_address = sample.address;
    for (size_t i = 0; i < plan->member_count && set_is_running(set) && plan->serial == plan_serial;
         i++)
        if (plan->members[i].watch.threshold != 0 && read_member(&plan->members[i], snapshot))
            is_behind |= catch_up(set, i, snapshot, sample) > 1;
    return is_behind;
}

/* Handlers expect a context, even where there was no signal. */
__attribute__((noinline)) static bool deliver_without_signal(struct event_set *set)
{
    ucontext_t here;

    getcontext(&here);
    return deliver_what_is_due(set, &here);
}

bool overflow_notify(void *cookie, size_t counter, void *context)
{
    struct event_set *set = cookie;

    (void)counter;
    /* The handler may call the library, which this thread is in the middle of changing. */
    if (set->gate != thread_key() || library_is_locked_here() ||
        atomic_exchange(&set->holds_overflows, true))
        return false;

    const bool is_behind =
        context ? deliver_what_is_due(set, context) : deliver_without_signal(set);

    set->holds_overflows = false;
    return is_behind;
}

void overflow_deliver_the_rest(struct event_set *set)
{
    const uint64_t plan_serial = set->plan.serial;
    ucontext_t here;

    getcontext(&here);

    const struct sample sample = {
        set->latest_address ? set->latest_address : signal_context_address(&here), &here, false};

    for (size_t i = 0;
         i < set->plan.member_count && !set_is_running(set) && set->plan.serial == plan_serial; i++)
        if (set->plan.members[i].watch.threshold != 0)
            catch_up(set, i, set->plan.latest, sample);
}
