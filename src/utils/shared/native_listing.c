#include "utils/shared/native_listing.h"

#include "utils/shared/header.h"
#include "utils/shared/program.h"
#include "utils/shared/wrap.h"

#include <stdio.h>
#include <string.h>

enum { BOX_INSIDE = 78, EVENT_INDENT = 1, MASK_INDENT = 5, TEXT_INDENT = 12 };

static bool contains_one(const char *name, const char *const *parts)
{
    while (parts && *parts && !strcasestr(name, *parts))
        parts++;
    return parts && *parts;
}

static bool name_is_wanted(const struct native_listing *listing, const char *name)
{
    const bool takes_all = !listing->included || !listing->included[0];

    return (takes_all || contains_one(name, listing->included)) &&
           !contains_one(name, listing->excluded);
}

bool natives_next(const struct native_listing *listing, struct event_walk *walk,
                  PAPI_event_info_t *info)
{
    const bool is_mask = walk->modifier == PAPI_NTV_ENUM_UMASKS;

    while (!(is_mask && listing->hides_masks) && walk_next(walk)) {
        program_check(PAPI_get_event_info(walk->code, info));
        if (!is_mask && !name_is_wanted(listing, info->symbol))
            continue;
        if (listing->check != NATIVES_AVAILABLE ||
            event_verdict(walk->code, listing->beside).is_countable ||
            (!is_mask && has_countable_mask(walk->code, listing->beside)))
            return true;
    }
    return false;
}

/* A long name widens the box rather than being broken, so that it can be copied. */
static void print_name(const struct native_listing *listing, int code, const char *name, int indent)
{
    const bool is_marked =
        listing->check != NATIVES_UNCHECKED && !event_verdict(code, listing->beside).is_countable;
    const char *mark = is_marked ? " <NA>" : "";

    printf("|%*s%-*s%s|\n", indent, "", BOX_INSIDE - indent - (int)strlen(mark), name, mark);
}

static void print_text(const char *text)
{
    while (*text) {
        const char *line = text;
        const int length = wrap_take_line(&text, BOX_INSIDE - TEXT_INDENT);

        printf("|%*s%-*.*s|\n", TEXT_INDENT, "", BOX_INSIDE - TEXT_INDENT, length, line);
    }
}

static void print_fact(const char *label, const char *value)
{
    char text[PAPI_MAX_STR_LEN];

    if (value && *value) {
        snprintf(text, sizeof text, "%s: %s", label, value);
        print_text(text);
    }
}

static void print_box(const struct native_listing *listing, const PAPI_event_info_t *info)
{
    const int code = (int)info->event_code;
    struct event_walk masks = walk_masks(code);

    print_name(listing, code, info->symbol, EVENT_INDENT);
    print_text(info->long_descr);
    print_fact("Units", info->units);
    print_fact("Simulated", simulation_label(code));
    for (PAPI_event_info_t mask; natives_next(listing, &masks, &mask);) {
        print_name(listing, masks.code, mask_name(&mask, info), MASK_INDENT);
        print_text(mask_description(&mask));
    }
    print_rule('-');
}

void natives_print(const struct native_listing *listing)
{
    int total = 0;

    for (int i = 0; i < PAPI_num_components(); i++) {
        const PAPI_component_info_t *component = require_component_info(i);
        struct event_walk walk = walk_natives(i);

        if (component->disabled) {
            if (i == 0)
                printf("The CPU's events can't be counted: %s\n", component->disabled_reason);
            continue;
        }
        print_rule('=');
        printf(" Native Events in Component: %s\n", component->name);
        print_rule('=');
        for (PAPI_event_info_t info; natives_next(listing, &walk, &info); total++)
            print_box(listing, &info);
    }
    printf("\nTotal events reported: %d\n", total);
}

static json_t *with_verdict(const struct native_listing *listing, int code, json_t *object)
{
    if (listing->check == NATIVES_UNCHECKED)
        return object;

    const struct verdict verdict = event_verdict(code, listing->beside);

    return add_verdict_json(object, &verdict);
}

json_t *native_json(const struct native_listing *listing, const PAPI_event_info_t *info)
{
    const int code = (int)info->event_code;
    struct event_walk walk = walk_masks(code);
    json_t *masks = json_array();

    for (PAPI_event_info_t mask; natives_next(listing, &walk, &mask);)
        program_json_append(masks, with_verdict(listing, walk.code,
                                                json_pack("{ss ss}", "name", mask.symbol,
                                                          "description", mask_description(&mask))));
    return with_verdict(listing, code,
                        json_pack("{ss ss ss ss ss? so}", "name", info->symbol, "component",
                                  require_component_info(info->component_index)->name,
                                  "description", info->long_descr, "units", info->units,
                                  "simulated", simulation_label(code), "masks", masks));
}

json_t *natives_json(const struct native_listing *listing)
{
    json_t *events = json_array();

    for (int i = 0; i < PAPI_num_components(); i++) {
        struct event_walk walk = walk_natives(i);

        if (require_component_info(i)->disabled)
            continue;
        for (PAPI_event_info_t info; natives_next(listing, &walk, &info);)
            program_json_append(events, native_json(listing, &info));
    }
    return events;
}

void native_print_alone(const PAPI_event_info_t *info)
{
    const int code = (int)info->event_code;
    const char *label = simulation_label(code);
    const char *heading = "\nQualifiers:         Name -- Description\n";

    printf("%-16s%s\n%-16s%s\n", "Event name:", info->symbol, "Description:", info->long_descr);
    if (info->units[0])
        printf("%-16s%s\n", "Units:", info->units);
    if (label)
        printf("%-16s%s\n", "Simulated:", label);
    for (struct event_walk walk = walk_masks(code); walk_next(&walk); heading = "") {
        PAPI_event_info_t mask;

        program_check(PAPI_get_event_info(walk.code, &mask));
        printf("%s      Info: %12s -- %s\n", heading, mask_name(&mask, info),
               mask_description(&mask));
    }
}

void native_print_in_bars(const PAPI_event_info_t *info)
{
    const int code = (int)info->event_code;
    const char *label = simulation_label(code);
    const char *heading = "\nUnit Masks:\n";

    printf("%-30s%s\n%-30s%#x\n", "Event name:", info->symbol, "Event Code:", info->event_code);
    printf("%-29s|%s|\n", "Description:", info->long_descr);
    if (info->units[0])
        printf("%-29s|%s|\n", "Units:", info->units);
    if (label)
        printf("%-29s|%s|\n", "Simulated:", label);
    for (struct event_walk walk = walk_masks(code); walk_next(&walk); heading = "") {
        PAPI_event_info_t mask;

        program_check(PAPI_get_event_info(walk.code, &mask));
        printf("%s%-29s|%s|%s|\n", heading, " Mask Info:", mask_name(&mask, info),
               mask_description(&mask));
    }
}
