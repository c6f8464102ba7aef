#include "regions/recorder.h"

#include "base/error.h"
#include "base/unlikely.h"
#include "counting/intervals.h"
#include "counting/library.h"
#include "regions/borders.h"
#include "regions/counters.h"
#include "regions/leaders.h"
#include "regions/problems.h"
#include "regions/visit_log.h"

#include <errno.h>

#define ALWAYS_INLINE __attribute__((always_inline)) static inline

/* Whoever pauses a recorder sets the detour and then waits until it is not busy. This does the two
 * in the other order, so that one of them sees the other. */
ALWAYS_INLINE bool enter_plainly(struct recorder *recorder)
{
    atomic_store(&recorder->is_busy, true);
    return atomic_load(&recorder->detours) == 0;
}

ALWAYS_INLINE int leave_with(struct recorder *recorder, int status)
{
    atomic_store_explicit(&recorder->is_busy, false, memory_order_release);
    return status;
}

/* Others may change the recorder while it waits. */
static void lock(struct recorder *recorder)
{
    leave_with(recorder, PAPI_OK);
    library_lock();
}

static void unlock(struct recorder *recorder)
{
    atomic_store(&recorder->is_busy, true);
    library_unlock();
}

/* False once the process is exiting. */
static bool wait_for_turn(struct recorder *recorder)
{
    if (has_detour(recorder, DETOUR_PAUSED)) {
        lock(recorder);
        unlock(recorder);
    }
    return !has_detour(recorder, DETOUR_FINISHED);
}

/* Adding to the store faults pages in, which is no work of the open regions. */
static void leave_out(struct recorder *recorder, const uint64_t *from)
{
    const struct selection *selection = &recorder->process->selection;
    uint64_t to[recorder->tree.snapshot_words];
    long long values[selection->count];
    PAPIX_quality_t quality[selection->count];

    if (event_set_snapshot(recorder->set, to) != PAPI_OK)
        return;
    event_set_between(recorder->set, from, to, values, quality);
    for (size_t i = 0; i < selection->count; i++)
        recorder->team_columns[i].left_out += values[i];
    for (struct path *path = current_path(recorder); path; path = path->parent)
        event_set_leave_out(recorder->set, path->before, from, to);
}

/* Makes the path unless `path` is NULL, and room for a visit's record. */
RARE static int grow(struct recorder *recorder, struct path *parent, const char *name,
                     const struct path *link, struct path **path)
{
    const int errno_of_program = errno;
    uint64_t from[recorder->tree.snapshot_words + 1];
    const bool is_counting = recorder->set && event_set_snapshot(recorder->set, from) == PAPI_OK;
    const int status = path ? path_add(&recorder->tree, parent, name, link, path) : PAPI_OK;

    if (status == PAPI_OK && path && name) {
        const bool is_in_parallel = (parent->duties & DUTY_IN_PARALLEL) || is_in_parallel_region();

        (*path)->stored->parallel = is_in_parallel ? describe_parallel_region(recorder, name) : 0;
        (*path)->duties = (is_in_parallel ? DUTY_IN_PARALLEL : DUTY_READ_TEAM) |
                          (parent->parent || recorder->is_main ? 0 : DUTY_LINK);
    }
    if (recorder->keeps_visits && visit_log_is_full(recorder))
        visit_log_grow(recorder);
    if (is_counting)
        leave_out(recorder, from);
    errno = errno_of_program;
    return status;
}

static void make_room_for_record(struct recorder *recorder)
{
    if (recorder->keeps_visits && visit_log_is_full(recorder))
        grow(recorder, NULL, NULL, NULL, NULL);
}

/* Takes counters again if they were given up, or have failed with that status. */
RARE static void renew_counters(struct recorder *recorder, int status)
{
    const int errno_of_program = errno;

    lock(recorder);
    if (!has_detour(recorder, DETOUR_FINISHED)) {
        if (has_detour(recorder, DETOUR_SUSPENDED))
            counters_resume(recorder, NULL);
        else
            counters_replace(recorder, status);
        library_add_hook(recorder->process->shutdown_hook);
    }
    unlock(recorder);
    errno = errno_of_program;
}

/* Returns whether the counters are still those from before. */
RARE static bool read_team(struct recorder *recorder, int64_t now)
{
    const int errno_of_program = errno;

    lock(recorder);

    const bool is_unchanged = !has_detour(recorder, DETOUR_SUSPENDED);

    if (is_unchanged && border_read(recorder, now) != PAPI_OK) {
        problem(recorder->process->store, "some work of other threads is not counted: %s",
                error_text());
        recorder->needs_new_counters = true;
    }
    unlock(recorder);
    errno = errno_of_program;
    return is_unchanged;
}

static struct path *find_open(const struct recorder *recorder, const char *name)
{
    struct path *path = current_path(recorder);

    while (path->parent && !path_is_named(path, name))
        path = path->parent;
    return path->parent ? path : NULL;
}

static void set_skipped_depth(struct recorder *recorder, size_t depth)
{
    recorder->skipped_depth = depth;
    set_detour(recorder, DETOUR_SKIPPING, depth > 0);
}

static int skip(struct recorder *recorder, const char *name, int status)
{
    struct path *namesake = find_open(recorder, name);

    if (namesake)
        namesake->skipped_namesakes++;
    if (recorder->skipped_depth == 0)
        problem(recorder->process->store,
                "%s; what lies past that is counted in the region around it", error_text());
    set_skipped_depth(recorder, recorder->skipped_depth + 1);
    return status;
}

/* False if the end is that of `namesake`, an open region; the skipped begins then had none. */
static bool end_skipped(struct recorder *recorder, struct path *namesake)
{
    const bool is_skipped = !namesake || namesake->skipped_namesakes > 0;

    if (namesake && is_skipped)
        namesake->skipped_namesakes--;
    set_skipped_depth(recorder, is_skipped ? recorder->skipped_depth - 1 : 0);
    return is_skipped;
}

ALWAYS_INLINE void open_path(struct recorder *recorder, struct path *path, int64_t now)
{
    atomic_store_explicit(&recorder->stored->latest_ticks, now, memory_order_relaxed);
    store_path_open(path->stored, now);
    recorder->guess = &path->first_inside;
    atomic_store_explicit(&recorder->current, path, memory_order_release);
}

/* New counters give the open visits their snapshots. */
RARE static int recover_at_begin(struct recorder *recorder, struct path *path, int status)
{
    const int64_t begin = path_begin_ticks(path);

    visit_carry(recorder, path, (struct instant){NULL, begin});
    renew_counters(recorder, status);
    path->resume_ticks = begin;
    return leave_with(recorder, PAPI_OK);
}

RARE static int take_any_first_snapshot(struct recorder *recorder, struct path *path)
{
    const int status = event_set_snapshot(recorder->set, path->before);

    return unlikely(status != PAPI_OK) ? recover_at_begin(recorder, path, status)
                                       : leave_with(recorder, PAPI_OK);
}

/* It comes last, so that as little as possible of the library lies between the two readings. */
ALWAYS_INLINE int take_first_snapshot(struct recorder *recorder, struct path *path)
{
    return interval_begin_plainly(recorder->set, path->before)
               ? leave_with(recorder, PAPI_OK)
               : take_any_first_snapshot(recorder, path);
}

static int find_or_add(struct recorder *recorder, const char *name, struct path **found)
{
    struct path *parent = current_path(recorder);
    const struct path *link = parent->parent ? NULL : leader_open_path(recorder);
    struct path *path = *recorder->guess;

    if (!path || path->link != link || !path_is_named(path, name))
        path = path_find(&recorder->tree, parent, name, link);

    const int status = path ? PAPI_OK : grow(recorder, parent, name, link, &path);

    if (status != PAPI_OK)
        return status;
    if (link)
        path->link_state = store_path_state(link->stored);
    /* A function with a region may be called both inside parallel regions and outside. */
    if ((path->duties & DUTY_IN_PARALLEL) && !(parent->duties & DUTY_IN_PARALLEL) &&
        !*recorder->pace.is_alone && !is_in_parallel_region()) {
        path->duties ^= DUTY_IN_PARALLEL | DUTY_READ_TEAM;
        path->stored->parallel = 0;
    }
    *recorder->guess = *found = path;
    return PAPI_OK;
}

RARE static int begin_in_general(struct recorder *recorder, const char *name)
{
    struct path *path;

    if (wait_for_turn(recorder) &&
        (has_detour(recorder, DETOUR_SUSPENDED) || recorder->needs_new_counters))
        renew_counters(recorder, PAPI_OK);
    if (has_detour(recorder, DETOUR_FINISHED))
        return leave_with(recorder, PAPI_OK);

    const int status = recorder->skipped_depth == 0
                           ? find_or_add(recorder, name, &path)
                           : fail_with(PAPI_ENOMEM, "the region lies in one that is past a limit");

    if (status != PAPI_OK)
        return leave_with(recorder, skip(recorder, name, status));
    make_room_for_record(recorder);

    const bool is_border = !(path->duties & DUTY_IN_PARALLEL);
    int64_t now = stopwatch_ticks(&recorder->stopwatch);
    const bool reads = is_border && border_should_read(recorder, path, now);

    if (reads && !read_team(recorder, now))
        return begin_in_general(recorder, name);
    if (reads)
        now = stopwatch_ticks(&recorder->stopwatch);
    if (is_border)
        border_pass(recorder, now, reads);
    open_path(recorder, path, now);
    if (recorder->keeps_visits)
        visit_log_begin(recorder, path, reads || *recorder->pace.is_alone);
    if (recorder->set)
        return take_first_snapshot(recorder, path);
    visit_carry(recorder, path, (struct instant){NULL, now});
    return leave_with(recorder, PAPI_OK);
}

/* The duties of a path in a worker, or in a parallel region, if they turn out to be nothing. */
ALWAYS_INLINE bool is_unchanged_at_begin(const struct recorder *recorder, struct path *path)
{
    if ((path->duties & DUTY_READ_TEAM) ||
        ((path->duties & DUTY_LINK) && path->link != leader_open_path(recorder)))
        return false;
    if (path->link)
        path->link_state = store_path_state(path->link->stored);
    return !(path->duties & DUTY_IN_PARALLEL) || *recorder->pace.is_alone ||
           is_in_parallel_region();
}

/* False if the border may have to read the team. */
ALWAYS_INLINE bool pass_border_plainly(struct recorder *recorder, const struct path *path,
                                       int64_t now)
{
    if (unlikely(path->duties & DUTY_IN_PARALLEL))
        return true;
    if (unlikely(border_is_due(&recorder->pace, now)))
        return false;
    recorder->pace.latest_border = now;
    return true;
}

int recorder_begin(struct recorder *recorder, const char *name)
{
    if (unlikely(!enter_plainly(recorder)))
        return begin_in_general(recorder, name);

    struct path *path = *recorder->guess;

    if (unlikely(!path || !path_is_named(path, name) ||
                 (unlikely(path->duties) && !is_unchanged_at_begin(recorder, path))))
        return begin_in_general(recorder, name);

    const int64_t now = stopwatch_ticks(&recorder->stopwatch);

    if (!pass_border_plainly(recorder, path, now))
        return begin_in_general(recorder, name);
    open_path(recorder, path, now);
    return take_first_snapshot(recorder, path);
}

ALWAYS_INLINE bool has_outlasted_link(const struct path *path)
{
    return path->link && store_path_state(path->link->stored) != path->link_state;
}

/* The leader's workers look at these once they see the visit closed. */
ALWAYS_INLINE void note_end(struct recorder *recorder, struct path *path, int64_t now,
                            int64_t length)
{
    atomic_store_explicit(&recorder->stored->latest_ticks, now, memory_order_relaxed);
    atomic_store_explicit(&path->latest_length, length, memory_order_relaxed);
    atomic_store_explicit(&recorder->current, path->parent, memory_order_release);
    recorder->guess = &path->next_after;
}

static void close_visit(struct recorder *recorder, struct instant now, bool is_ended, bool has_read)
{
    struct path *path = current_path(recorder);

    visit_measure(recorder, path, now);
    if (has_outlasted_link(path))
        leader_note_outlasting(path, now.ticks);
    if (!(path->duties & DUTY_IN_PARALLEL))
        border_judge_visit(recorder, path, recorder->values[COLUMN_TIME]);
    note_end(recorder, path, now.ticks, recorder->values[COLUMN_TIME]);
    store_path_close(recorder->process->store, path->stored, recorder->values, recorder->quality);
    path->stored->unended += !is_ended;
    path->is_cut = false;
    path->skipped_namesakes = 0;
    path->latest_reading = NULL;
    if (path->visit)
        visit_log_end(recorder, path, has_read || *recorder->pace.is_alone);
}

static int fail_to_end(const struct recorder *recorder, const char *name, const struct path *inner)
{
    if (inner)
        error_set(PAPI_EINVAL,
                  "region \"%.200s\" was ended while \"%.200s\" was open inside it, "
                  "so both were ended",
                  name, inner->name);
    else
        error_set(PAPI_EINVAL,
                  "region \"%.200s\" was ended though it was not open in that "
                  "thread; the call was ignored",
                  name);
    problem(recorder->process->store, "%s", error_text());
    return PAPI_EINVAL;
}

static void note_failed_read(struct recorder *recorder, struct instant now)
{
    if (recorder->set && !now.snapshot)
        problem(recorder->process->store, "some visits are not counted: %s", error_text());
}

/* An end that names an outer region ends the inner ones too: most often a return skipped theirs. */
RARE static int end_at(struct recorder *recorder, const char *name, struct instant now)
{
    struct path *path = find_open(recorder, name);
    const struct path *innermost = current_path(recorder);

    note_failed_read(recorder, now);
    if (recorder->skipped_depth > 0 && end_skipped(recorder, path))
        return leave_with(recorder, PAPI_OK);
    if (!path)
        return leave_with(recorder, fail_to_end(recorder, name, NULL));

    const bool is_border = !(path->duties & DUTY_IN_PARALLEL);
    const bool reads = is_border && border_should_read(recorder, path, now.ticks);

    if (reads && !read_team(recorder, now.ticks))
        return has_detour(recorder, DETOUR_FINISHED)
                   ? leave_with(recorder, PAPI_OK)
                   : end_at(recorder, name, counters_look(recorder));
    if (is_border)
        border_pass(recorder, now.ticks, reads);
    while (current_path(recorder) != path)
        close_visit(recorder, now, false, reads);
    close_visit(recorder, now, true, reads);
    return leave_with(recorder,
                      path == innermost ? PAPI_OK : fail_to_end(recorder, name, innermost));
}

RARE static int end_in_general(struct recorder *recorder, const char *name)
{
    return wait_for_turn(recorder) ? end_at(recorder, name, counters_look(recorder))
                                   : leave_with(recorder, PAPI_OK);
}

/* The root always counts as cut, so no name ends it. */
ALWAYS_INLINE bool can_end_plainly(struct recorder *recorder, const struct path *path,
                                   const char *name, int64_t now)
{
    return !unlikely(
        !path_is_named(path, name) || path->is_cut ||
        (unlikely(path->duties) && ((path->duties & DUTY_READ_TEAM) || has_outlasted_link(path))) ||
        !pass_border_plainly(recorder, path, now));
}

/* The recorder has the counts among its values. */
ALWAYS_INLINE int end_plainly(struct recorder *recorder, struct path *path, int64_t now)
{
    recorder->values[COLUMN_TIME] = now - path_begin_ticks(path);
    note_end(recorder, path, now, recorder->values[COLUMN_TIME]);
    store_path_close_plainly(path->stored, recorder->values, recorder->tree.columns);
    path->latest_reading = NULL;
    return leave_with(recorder, PAPI_OK);
}

RARE static int end_by_snapshot(struct recorder *recorder, const char *name)
{
    const struct instant now = counters_look(recorder);
    struct path *path = current_path(recorder);

    return now.snapshot &&
                   event_set_between(recorder->set, path->before, now.snapshot,
                                     recorder->values + COLUMN_FIRST_EVENT, recorder->quality) &&
                   can_end_plainly(recorder, path, name, now.ticks)
               ? end_plainly(recorder, path, now.ticks)
               : end_at(recorder, name, now);
}

int recorder_end(struct recorder *recorder, const char *name)
{
    if (unlikely(!enter_plainly(recorder)))
        return end_in_general(recorder, name);

    struct path *path = current_path(recorder);

    if (!interval_end_plainly(recorder->set, path->before, recorder->values + COLUMN_FIRST_EVENT))
        return end_by_snapshot(recorder, name);

    const int64_t now = stopwatch_ticks(&recorder->stopwatch);

    return can_end_plainly(recorder, path, name, now) ? end_plainly(recorder, path, now)
                                                      : end_in_general(recorder, name);
}

/* The totals of a region's nth reading lie in a path of their own. */
static int add_reading(struct recorder *recorder, struct path *path)
{
    struct path *latest = path->latest_reading;
    struct path **next = latest ? &latest->next_after : &path->first_reading;

    if (latest && latest->depth == REGION_MAX_READINGS)
        return recorder->keeps_visits
                   ? PAPI_OK
                   : fail_with(PAPI_ENOMEM,
                               "region \"%.200s\" is read more than %d times in one visit; "
                               "PAPI_HL_PER_VISIT=1 keeps every reading",
                               path->name, REGION_MAX_READINGS);

    const int status = *next ? PAPI_OK : grow(recorder, path, NULL, NULL, next);

    if (status != PAPI_OK)
        return status;
    path->latest_reading = *next;
    (*next)->depth = latest ? latest->depth + 1 : 1;
    store_path_open((*next)->stored, path_begin_ticks(path));
    store_path_close(recorder->process->store, (*next)->stored, recorder->values,
                     recorder->quality);
    return PAPI_OK;
}

int recorder_read(struct recorder *recorder, const char *name)
{
    if (!enter_plainly(recorder) && !wait_for_turn(recorder))
        return leave_with(recorder, PAPI_OK);

    const struct instant now = counters_look(recorder);
    struct path *path = find_open(recorder, name);

    if (!path) {
        if (recorder->skipped_depth == 0)
            problem(recorder->process->store,
                    "region \"%.200s\" was read though it was not open in that thread", name);
        return leave_with(recorder, PAPI_OK);
    }
    note_failed_read(recorder, now);
    visit_measure(recorder, path, now);
    if (add_reading(recorder, path) != PAPI_OK)
        problem(recorder->process->store, "%s", error_text());
    make_room_for_record(recorder);
    if (recorder->keeps_visits)
        visit_log_reading(recorder, path);
    return leave_with(recorder, PAPI_OK);
}

void recorder_close(struct recorder *recorder, const char *occasion)
{
    const struct instant now = counters_look(recorder);
    struct path *root = recorder->tree.root;

    set_skipped_depth(recorder, 0);
    border_read_here(recorder, now.ticks);
    while (current_path(recorder) != root) {
        problem(recorder->process->store,
                "region \"%.200s\" was still open at %s, and is counted up to there",
                current_path(recorder)->name, occasion);
        close_visit(recorder, now, false, true);
    }
    visit_measure(recorder, root, now);
    store_path_close(recorder->process->store, root->stored, recorder->values, recorder->quality);
    counters_suspend(recorder);
}
