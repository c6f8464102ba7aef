#include "utils/shared/single_event.h"

#include "utils/shared/header.h"
#include "utils/shared/native_listing.h"
#include "utils/shared/preset_listing.h"
#include "utils/shared/program.h"
#include "utils/shared/registers.h"

#include <stdio.h>
#include <strings.h>

/* An event that needs a mask has a code only as a line of the CPU's listing. */
static int code_of(const char *name)
{
    char cause[ERROR_TEXT_SIZE];
    char listed[PAPI_MAX_STR_LEN];
    int code;
    const int result = PAPI_event_name_to_code(name, &code);

    if (result == PAPI_OK)
        return code;
    snprintf(cause, sizeof cause, "%s", error_text());
    for (struct event_walk walk = walk_natives(0); result == PAPI_EATTR && walk_next(&walk);)
        if (PAPI_event_code_to_name(walk.code, listed) == PAPI_OK && strcasecmp(listed, name) == 0)
            return walk.code;
    program_fail("%s", cause);
}

int show_single_event(const char *title, const char *name, bool as_json)
{
    const struct native_listing listing = {.check = NATIVES_MARKED, .beside = PAPI_NULL};
    PAPI_event_info_t info;

    program_check(PAPI_library_init(PAPI_VER_CURRENT));

    const int code = code_of(name);

    program_check(PAPI_get_event_info(code, &info));

    const struct verdict verdict = event_verdict(code, PAPI_NULL);
    const bool has_terms = !IS_NATIVE(code) || info.count > 0;

    if (as_json) {
        json_t *event = has_terms ? preset_json(&info, &verdict) : native_json(&listing, &info);

        program_json_set(event, "encodings", encodings_json(code));
        program_print_json(program_json_set(header_json(), "events", json_pack("[o]", event)));
    } else {
        header_print(title);
        if (has_terms)
            preset_print_alone(&info);
        else
            native_print_alone(&info);
        encodings_print(code);
        if (!verdict.is_countable)
            printf("\n%s is NOT available: %s\n\n", info.symbol, verdict.reason);
    }
    return verdict.is_countable || (!has_terms && has_countable_mask(code, PAPI_NULL))
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
