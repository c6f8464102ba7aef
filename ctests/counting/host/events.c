/* Names, codes, information and enumeration. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "support/child.h"

#include <unistd.h>

static PAPI_event_info_t info;

CASE(presets_that_are_listed_can_be_counted)
{
    init_library();
    assert_equal(check_that_listed_means_countable() > 0, kernel_counts_instructions());
}

CASE(every_spelling_of_an_event_counts_it)
{
    static const char *const names[] = {
        "perf::PAGE-FAULTS",
        "perf::page-faults",
        "page-faults",
        "PAGE-FAULTS",
        "faults",
        "perf::PERF_COUNT_SW_PAGE_FAULTS",
        "perf::PAGE-FAULTS:u=1",
        "page-faults:u",
        "perf_event:::perf::PAGE-FAULTS",
        "PERF_EVENT:::faults",
        "software/config=2/",
        " perf::PAGE-FAULTS\r\n",
    };

    init_library();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const int set = SET_OF(names[i]);

        assert_ok(PAPI_query_named_event(names[i]));
        assert_ok(PAPI_start(set));
        touch_pages(500);
        assert_faults(stop_first(set), 500);
        assert_ok(PAPI_remove_named_event(set, names[i]));
    }
}

CASE(an_event_of_a_sysfs_pmu_counts_beside_a_software_event)
{
    long long values[2];

    if (access("/sys/bus/event_source/devices/msr/events/tsc", R_OK) != 0 ||
        !kernel_counts_kernel_mode())
        skip();
    init_library();

    const int set = SET_OF("msr/tsc/", FAULTS);
    const long long began = PAPI_get_real_cyc();

    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_ok(PAPI_stop(set, values));
    assert_between(values[0], 500, PAPI_get_real_cyc() - began);
    assert_faults(values[1], 500);
}

CASE(names_and_codes_convert_both_ways)
{
    char name[PAPI_MAX_STR_LEN];
    int code = PAPI_PRESET_MASK;

    init_library();
    assert_ok(PAPI_enum_event(&code, PAPI_ENUM_FIRST));
    assert_equal(code, PAPI_L1_DCM);
    do {
        assert_ok(PAPI_event_code_to_name(code, name));
        assert_equal(code_of(name), code);
        assert_ok(PAPI_get_event_info(code, &info));
        assert_string_equal(info.symbol, name);
        assert_string_not_equal(info.long_descr, "");
    } while (PAPI_enum_event(&code, PAPI_ENUM_EVENTS) == PAPI_OK);
    assert_string_equal(name, "PAPI_REF_CYC");
    assert_equal(code_of("papi_tot_ins"), PAPI_TOT_INS);

    code = code_of(FAULTS);
    assert_true(IS_NATIVE(code));
    assert_equal(code_of(FAULTS), code);
    assert_ok(PAPI_event_code_to_name(code, name));
    assert_string_equal(name, FAULTS);
    assert_equal(PAPI_get_event_component(code), 0);
    assert_equal(PAPIX_event_origin(code), PAPIX_ORIGIN_MACHINE);
}

CASE(a_native_code_survives_a_full_enumeration)
{
    init_library();

    const int early = code_of(FAULTS);
    const int set = empty_set();
    int code = PAPI_NATIVE_MASK;
    int clocks = 0;

    assert_ok(PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0));
    do {
        assert_ok(PAPI_get_event_info(code, &info));
        assert_equal(info.event_code, (unsigned)code);
        assert_equal(code_of(info.symbol), code);
        clocks += strcmp(info.symbol, TASK_CLOCK) == 0;
    } while (PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0) == PAPI_OK);
    assert_equal(clocks, 1);
    assert_ok(PAPI_add_event(set, early));
    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_faults(stop_first(set), 500);
}

CASE(an_unknown_name_gives_one_code_and_the_nearest_name)
{
    static const char *const unknown[] = {"NO_SUCH_EVENT",
                                          "perf::NO_SUCH_EVENT",
                                          "nopmu::X",
                                          "nocomponent:::X",
                                          "PAPI_NO_SUCH",
                                          "nopmu/x/",
                                          ":::"};
    int code;

    init_library();

    const int set = empty_set();

    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        assert_code(PAPI_event_name_to_code(unknown[i], &code), PAPI_ENOEVNT);
        assert_code(PAPI_query_named_event(unknown[i]), PAPI_ENOEVNT);
        assert_code(PAPI_add_named_event(set, unknown[i]), PAPI_ENOEVNT);
    }
    assert_refused(PAPI_add_named_event(set, "PAPI_TOTL_INS"), PAPI_ENOEVNT, "PAPI_TOT_INS");
    assert_refused(PAPI_add_named_event(set, "PAPI_TOT_CYK"), PAPI_ENOEVNT, "PAPI_TOT_CYC");
    assert_refused(PAPI_add_named_event(set, "perf::TASK-CLOK"), PAPI_ENOEVNT, TASK_CLOCK);
    assert_code(PAPI_get_eventset_component(set), PAPI_ENOCMP);
}

CASE(an_empty_or_endless_name_is_refused)
{
    static char endless[1 << 20];
    int code;

    init_library();
    memset(endless, 'x', sizeof endless - 1);
    assert_true(PAPI_event_name_to_code("", &code) < 0);
    assert_true(PAPI_event_name_to_code(endless, &code) < 0);
    assert_true(PAPI_add_named_event(empty_set(), endless) < 0);
}

CASE(a_code_that_was_never_issued_is_refused)
{
    char name[PAPI_MAX_STR_LEN];
    const int codes[] = {0,
                         5,
                         PAPI_NATIVE_MASK | 0xffffff,
                         PAPI_PRESET_MASK | 120,
                         PAPI_PRESET_MASK | 0xffffff,
                         PAPI_UE_MASK | 7,
                         -1};

    init_library();

    const int set = empty_set();

    assert_code(PAPI_add_event(set, 5), PAPI_EINVAL);
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        assert_true(PAPI_add_event(set, codes[i]) < 0);
        assert_true(PAPI_remove_event(set, codes[i]) < 0);
        assert_true(PAPI_query_event(codes[i]) < 0);
        assert_true(PAPI_event_code_to_name(codes[i], name) < 0);
        assert_true(PAPI_get_event_info(codes[i], &info) < 0);
        assert_true(PAPI_get_event_component(codes[i]) < 0);
        assert_true(PAPIX_event_origin(codes[i]) < 0);
    }
}

CASE(a_preset_with_a_modifier_is_as_available_as_without)
{
    init_library();
    assert_equal(PAPI_query_named_event("PAPI_TOT_CYC:u=1"), PAPI_query_event(PAPI_TOT_CYC));
}

static void disable_perf_event(void)
{
    init_library();
    assert_code(PAPI_disable_component(0), PAPI_ENOINIT);
    assert_ok(PAPI_query_named_event(FAULTS));
    PAPI_shutdown();
    assert_ok(PAPI_disable_component_by_name("perf_event"));
    init_library();
    assert_true(PAPI_get_component_info(0)->disabled < 0);
    assert_true(PAPI_add_named_event(empty_set(), FAULTS) < 0);
    assert_contains(PAPIX_last_error(), "disabled");
}

CASE(a_component_is_disabled_only_before_init)
{
    in_child(disable_perf_event);
}
