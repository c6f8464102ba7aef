#include "utils/shared/single_event.h"

#include "utils/shared/header.h"
#include "utils/shared/preset_listing.h"
#include "utils/shared/program.h"
#include "utils/shared/registers.h"

#include <stdio.h>
#include <string.h>

static bool is_spelt(const char *listed, const char *name)
{
    const char *after_pmu = strstr(name, "::");

    return strcasecmp(listed, name) == 0 || (after_pmu && strcasecmp(listed, after_pmu + 2) == 0);
}

/* An event that needs a mask has no code by its bare name, but is in its component's listing. */
static int find_code(const char *name)
{
    char refusal[ERROR_TEXT_SIZE];
    int code;
    const int result = PAPI_event_name_to_code(name, &code);

    if (result == PAPI_OK)
        return code;
    snprintf(refusal, sizeof refusal, "%s", error_text());
    for (int i = 0; result == PAPI_EATTR && i < PAPI_num_components(); i++) {
        for (struct event_walk walk = walk_natives(i); walk_next(&walk);) {
            PAPI_event_info_t info;

            program_check(PAPI_get_event_info(walk.code, &info));
            if (is_spelt(info.symbol, name))
                return walk.code;
        }
    }
    program_fail("%s", refusal);
}

int show_single_event(const char *title, const char *name, native_printer *print_native,
                      bool as_json)
{
    const struct native_listing listing = {.check = NATIVES_MARKED, .beside = PAPI_NULL};
    PAPI_event_info_t info;

    program_check(PAPI_library_init(PAPI_VER_CURRENT));

    const int code = find_code(name);

    program_check(PAPI_get_event_info(code, &info));

    const struct verdict verdict = event_verdict(code, PAPI_NULL);
    const bool has_terms = !IS_NATIVE(code) || info.count > 0;
    const bool needs_mask =
        !verdict.is_countable && !has_terms && has_countable_mask(code, PAPI_NULL);

    if (as_json) {
        json_t *event = has_terms ? preset_json(&info, &verdict) : native_json(&listing, &info);

        program_json_set(event, "encodings", encodings_json(code));
        program_print_json(program_json_set(header_json(), "events", json_pack("[o]", event)));
    } else {
        header_print(title);
        if (has_terms)
            preset_print_alone(&info);
        else
            print_native(&info);
        encodings_print(code);
        if (needs_mask)
            printf("\n%s can be counted only with a mask.\n\n", info.symbol);
        else if (!verdict.is_countable)
            printf("\n%s is NOT available: %s\n\n", info.symbol, verdict.reason);
    }
    return verdict.is_countable || needs_mask ? EXIT_SUCCESS : EXIT_FAILURE;
}
