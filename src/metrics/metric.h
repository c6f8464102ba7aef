/* A group's metrics as formulas over the events that are at hand. */
#ifndef PAPILLON_METRICS_METRIC_H
#define PAPILLON_METRICS_METRIC_H

#include "metrics/group.h"
#include "presets/formula.h"

/* The first terms of every formula. Event number n is the term VARIABLE_COUNT + n. */
enum metric_variable { VARIABLE_TIME, VARIABLE_VISITS, VARIABLE_LINE_SIZE, VARIABLE_COUNT };

/* VARIABLE_COUNT if the name is no variable. */
enum metric_variable metric_variable_named(const char *name);

struct metric_binder {
    /* The caller's number for an event, or a PAPI error if it is not to be had. */
    int (*find_event)(void *context, const char *name);
    /* Hears of each metric once, in the group's order. `formula` is NULL if no alternative works;
     * error_text() then says why the first didn't. */
    void (*take_metric)(void *context, const char *name, const struct formula *formula);
    void *context;
};

int metrics_bind(const struct metric_group *group, const struct metric_binder *binder);

/* Ignores the "PAPI_" of a preset, and case unless it may matter to the component. */
bool event_names_match(const char *one, const char *other);

#endif
