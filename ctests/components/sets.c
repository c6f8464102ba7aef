#include "sets.h"

#include <stdio.h>

static void initialise(void)
{
    assert_code(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
}

int set_of_list(const char *const *names)
{
    int set = PAPI_NULL;

    initialise();
    assert_ok(PAPI_create_eventset(&set));
    for (; *names; names++)
        assert_ok(PAPI_add_named_event(set, *names));
    return set;
}

int started(int set)
{
    assert_ok(PAPI_start(set));
    return set;
}

void assert_refused(const char *name, int code, const char *part)
{
    int set = set_of(NULL);
    const int result = PAPI_add_named_event(set, name);

    if (result != code)
        fail_test("adding %s gave %d, not %d: %s", name, result, code, PAPIX_last_error());
    assert_contains(PAPIX_last_error(), part);
    assert_ok(PAPI_destroy_eventset(&set));
}

void assert_disabled(const char *component, const char *part)
{
    initialise();

    const PAPI_component_info_t *info =
        PAPI_get_component_info(PAPI_get_component_index(component));

    assert_non_null(info);
    assert_int_not_equal(info->disabled, PAPI_OK);
    assert_contains(info->disabled_reason, part);
}

void assert_unit(const char *name, const char *unit, int data_type)
{
    PAPI_event_info_t info;
    int code;

    initialise();
    assert_ok(PAPI_event_name_to_code(name, &code));
    assert_ok(PAPI_get_event_info(code, &info));
    assert_string_equal(info.units, unit);
    assert_equal(info.data_type, data_type);
}

char *names_in(const char *component)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    int code = PAPI_NATIVE_MASK;

    initialise();

    const int index = PAPI_get_component_index(component);

    for (int modifier = PAPI_ENUM_FIRST; PAPI_enum_cmp_event(&code, modifier, index) == PAPI_OK;
         modifier = PAPI_ENUM_EVENTS) {
        PAPI_event_info_t info;

        assert_ok(PAPI_get_event_info(code, &info));
        fprintf(stream, "%s\n", info.symbol);
    }
    fclose(stream);
    return text;
}

void assert_read_fails(int set, const char *part)
{
    long long values[MAX_VALUES];

    assert_code(PAPI_read(set, values), PAPI_ESYS);
    assert_contains(PAPIX_last_error(), part);
}

int shut_down(void **state)
{
    (void)state;
    PAPI_shutdown();
    return 0;
}
