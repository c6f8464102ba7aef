#include "counting/shared/sets.h"

#include <stdio.h>

void init_library(void)
{
    assert_code(PAPI_library_init(PAPI_VER_CURRENT), (int)PAPI_VER_CURRENT);
}

int code_of(const char *name)
{
    int code;

    assert_ok(PAPI_event_name_to_code(name, &code));
    return code;
}

int state_of(int set)
{
    int state;

    assert_ok(PAPI_state(set, &state));
    return state;
}

int empty_set(void)
{
    int set = PAPI_NULL;

    assert_ok(PAPI_create_eventset(&set));
    return set;
}

int multiplexed_set(void)
{
    const int set = empty_set();

    assert_ok(PAPI_set_multiplex(set));
    return set;
}

int add_all(int set, const char *const *names)
{
    for (; *names; names++)
        if (PAPI_add_named_event(set, *names) != PAPI_OK)
            fail_test("%s can't be added: %s", *names, PAPIX_last_error());
    return set;
}

int add_raw_events(int set, unsigned first, unsigned count)
{
    for (unsigned config = first; config < first + count; config++) {
        char name[16];

        snprintf(name, sizeof name, "r%04x", config);
        ADD(set, name);
    }
    return set;
}

void drop_set(int set)
{
    assert_ok(PAPI_cleanup_eventset(set));
    assert_ok(PAPI_destroy_eventset(&set));
}

/* Small, so that no new page of the stack is touched while faults are counted. */
enum { FEW_EVENTS = 16 };

long long read_first(int set)
{
    long long values[FEW_EVENTS];

    assert_ok(PAPI_read(set, values));
    return values[0];
}

long long stop_first(int set)
{
    long long values[FEW_EVENTS];

    assert_ok(PAPI_stop(set, values));
    return values[0];
}

int set_domain(int set, int domain)
{
    return PAPI_set_opt(PAPI_DOMAIN,
                        &(PAPI_option_t){.domain = {.eventset = set, .domain = domain}});
}

int set_granularity(int set, int granularity)
{
    return PAPI_set_opt(PAPI_GRANUL, &(PAPI_option_t){.granularity = {.eventset = set,
                                                                      .granularity = granularity}});
}

int set_inherit(int set, int inherit)
{
    return PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){.inherit = {set, inherit}});
}

int attach_to_cpu(int set, unsigned cpu)
{
    return PAPI_set_opt(PAPI_CPU_ATTACH, &(PAPI_option_t){.cpu = {set, cpu}});
}

static bool can_be_counted(int code)
{
    const int set = empty_set();
    const bool is_added = PAPI_add_event(set, code) == PAPI_OK;

    if (is_added) {
        assert_ok(PAPI_start(set));
        stop_first(set);
    } else {
        assert_string_not_equal(PAPIX_last_error(), "");
    }
    drop_set(set);
    return is_added;
}

int check_that_listed_means_countable(void)
{
    int code = PAPI_PRESET_MASK;
    int presets = 0;
    int countable = 0;

    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_FIRST));

    int listed = code;

    do {
        const bool is_available = PAPI_query_event(code) == PAPI_OK;

        if (is_available != can_be_counted(code))
            fail_test("PAPI_query_event and PAPI_add_event disagree on preset %#x", (unsigned)code);
        if (is_available && presets > 0) {
            assert_ok(PAPI_enum_event(&listed, PAPI_PRESET_ENUM_AVAIL));
            assert_equal(listed, code);
        }
        presets++;
        countable += is_available;
    } while (PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK);
    assert_equal(presets, 108);
    assert_true(PAPI_enum_event(&listed, PAPI_PRESET_ENUM_AVAIL) < 0);
    return countable;
}
