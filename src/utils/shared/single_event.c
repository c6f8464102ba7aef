#include "utils/shared/single_event.h"

#include "utils/shared/header.h"
#include "utils/shared/native_listing.h"
#include "utils/shared/preset_listing.h"
#include "utils/shared/program.h"

#include <stdio.h>

int show_single_event(const char *title, const char *name, bool as_json)
{
    const struct native_listing listing = {.check = NATIVES_MARKED, .beside = PAPI_NULL};
    PAPI_event_info_t info;
    int code;

    program_check(PAPI_library_init(PAPI_VER_CURRENT));
    program_check(PAPI_event_name_to_code(name, &code));
    program_check(PAPI_get_event_info(code, &info));

    const struct verdict verdict = event_verdict(code, PAPI_NULL);
    const bool has_terms = !IS_NATIVE(code) || info.count > 0;

    if (as_json) {
        json_t *event = has_terms ? preset_json(&info, &verdict) : native_json(&listing, &info);

        program_print_json(program_json_set(header_json(), "events", json_pack("[o]", event)));
    } else {
        header_print(title);
        if (has_terms)
            preset_print_alone(&info);
        else
            native_print_alone(&info);
        if (!verdict.is_countable)
            printf("\n%s is NOT available: %s\n\n", info.symbol, verdict.reason);
    }
    return verdict.is_countable || (!has_terms && has_countable_mask(code, PAPI_NULL))
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
