/* Branch and bound. The event that the fewest runs can take is placed next, as in DSATUR. */
#include "utils/shared/fewest_runs.h"

#include "utils/shared/program.h"

#include <string.h>

#define UNPLACED SIZE_MAX

/* What a run can do for an event: nothing, take it, or take it with no new native event. */
enum { CLOSED, OPEN, FREE };

struct search {
    const struct run_problem *problem;
    long effort_left;
    struct runs best;
    struct runs current;
    struct native_set natives[RUNS_MAX_EVENTS];             /* By run. */
    unsigned char offers[RUNS_MAX_EVENTS][RUNS_MAX_EVENTS]; /* By run, then by event. */
};

struct native_set native_set_union(struct native_set left, const struct native_set *right)
{
    for (size_t i = 0; i < sizeof left.words / sizeof *left.words; i++)
        left.words[i] |= right->words[i];
    return left;
}

/* How many of the event's natives the run lacks. */
static unsigned cost_of(const struct native_set *event, const struct native_set *run)
{
    unsigned cost = 0;

    for (size_t i = 0; i < sizeof run->words / sizeof *run->words; i++)
        if (event->words[i] & ~run->words[i])
            cost += (unsigned)__builtin_popcountll(event->words[i] & ~run->words[i]);
    return cost;
}

static void update_offers(struct search *search, size_t run)
{
    const struct run_problem *problem = search->problem;

    for (size_t event = 0; event < problem->count; event++) {
        unsigned char *offer = &search->offers[run][event];

        if (search->current.run_of[event] != UNPLACED || *offer != OPEN)
            continue;

        const struct native_set joined =
            native_set_union(search->natives[run], &problem->events[event]);

        if (cost_of(&problem->events[event], &search->natives[run]) == 0)
            *offer = FREE;
        else if (!problem->fits(problem->context, &joined))
            *offer = CLOSED;
    }
}

/* UNPLACED if there is none left. `free_run` is UNPLACED unless some run takes it for nothing. */
static size_t next_event(const struct search *search, size_t *free_run)
{
    size_t chosen = UNPLACED;
    size_t lowest_rank = SIZE_MAX;

    *free_run = UNPLACED;
    for (size_t event = 0; event < search->problem->count; event++) {
        size_t choices = 0;

        if (search->current.run_of[event] != UNPLACED)
            continue;
        for (size_t run = 0; run < search->current.count; run++) {
            if (search->offers[run][event] == FREE) {
                *free_run = run;
                return event;
            }
            choices += search->offers[run][event] == OPEN;
        }

        /* Of those with as few choices, the largest. */
        const size_t rank = (choices + 1) * RUNS_MAX_NATIVES -
                            cost_of(&search->problem->events[event], &(struct native_set){0});

        if (rank < lowest_rank) {
            lowest_rank = rank;
            chosen = event;
        }
    }
    return chosen;
}

static bool may_improve(struct search *search, size_t run_count)
{
    if (search->best.count > search->problem->count)
        return true; /* There is no split yet. */
    if (run_count >= search->best.count || search->best.count <= search->problem->at_least)
        return false;
    search->best.is_fewest = search->effort_left > 0;
    return search->effort_left > 0;
}

static void extend(struct search *search);

static void try_in_run(struct search *search, size_t event, size_t run)
{
    const struct native_set natives = search->natives[run];
    unsigned char offers[RUNS_MAX_EVENTS];

    memcpy(offers, search->offers[run], sizeof offers);
    search->effort_left -= (long)search->problem->count;
    search->current.run_of[event] = run;
    search->natives[run] = native_set_union(natives, &search->problem->events[event]);
    if (offers[event] != FREE)
        update_offers(search, run);
    extend(search);
    search->natives[run] = natives;
    search->current.run_of[event] = UNPLACED;
    memcpy(search->offers[run], offers, sizeof offers);
}

static void extend(struct search *search)
{
    const size_t run_count = search->current.count;
    size_t free_run;
    const size_t event = next_event(search, &free_run);

    if (event == UNPLACED) {
        search->best = search->current;
        return;
    }
    if (free_run != UNPLACED) {
        try_in_run(search, event, free_run);
        return;
    }

    const struct native_set *natives = &search->problem->events[event];
    const unsigned size = cost_of(natives, &(struct native_set){0});

    for (unsigned cost = 1; cost <= size; cost++)
        for (size_t run = 0; run < run_count; run++)
            if (search->offers[run][event] == OPEN &&
                cost_of(natives, &search->natives[run]) == cost && may_improve(search, run_count))
                try_in_run(search, event, run);
    if (may_improve(search, run_count + 1)) {
        memset(search->offers[run_count], OPEN, sizeof search->offers[run_count]);
        search->current.count++;
        try_in_run(search, event, run_count);
        search->current.count--;
    }
}

/* The first event is in the first run, the first that isn't in that one is in the second... */
static struct runs in_order_of_events(const struct runs *runs, size_t event_count)
{
    struct runs ordered = {.is_fewest = runs->is_fewest};

    for (size_t event = 0; event < event_count; event++) {
        size_t first = 0;

        while (runs->run_of[first] != runs->run_of[event])
            first++;
        ordered.run_of[event] = first == event ? ordered.count++ : ordered.run_of[first];
    }
    return ordered;
}

struct runs fewest_runs(const struct run_problem *problem)
{
    struct search *search = program_check_memory(calloc(1, sizeof *search));

    search->problem = problem;
    search->effort_left = problem->effort;
    search->best.count = problem->count + 1;
    search->current.is_fewest = true;
    for (size_t event = 0; event < problem->count; event++)
        search->current.run_of[event] = UNPLACED;
    extend(search);

    const struct runs runs = in_order_of_events(&search->best, problem->count);

    free(search);
    return runs;
}
