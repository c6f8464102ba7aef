/* The library has every routine in four spellings, with or without a Fortran compiler. */
#include "support/files.h"
#include "support/testing.h"

#include <ctype.h>
#include <dlfcn.h>
#include <papix.h>
#include <stdbool.h>
#include <stdio.h>

static const char *const routines_of_papi_7[] = {
    "accum",
    "add_event",
    "add_events",
    "add_named_event",
    "assign_eventset_component",
    "cleanup_eventset",
    "create_eventset",
    "destroy_eventset",
    "enum_dev_type",
    "enum_event",
    "epc",
    "event_code_to_name",
    "event_name_to_code",
    "flips_rate",
    "flops_rate",
    "get_clockrate",
    "get_dev_attr",
    "get_dev_type_attr",
    "get_dmem_info",
    "get_domain",
    "get_event_info",
    "get_exe_info",
    "get_granularity",
    "get_hardware_info",
    "get_multiplex",
    "get_preload",
    "get_real_cyc",
    "get_real_nsec",
    "get_real_usec",
    "get_virt_cyc",
    "get_virt_usec",
    "hl_read",
    "hl_region_begin",
    "hl_region_end",
    "hl_stop",
    "ipc",
    "is_initialized",
    "library_init",
    "list_events",
    "lock",
    "multiplex_init",
    "num_cmp_hwctrs",
    "num_events",
    "num_hwctrs",
    "perror",
    "query_event",
    "query_named_event",
    "rate_stop",
    "read",
    "read_ts",
    "register_thread",
    "remove_event",
    "remove_events",
    "remove_named_event",
    "reset",
    "set_cmp_domain",
    "set_cmp_granularity",
    "set_debug",
    "set_domain",
    "set_event_domain",
    "set_granularity",
    "set_inherit",
    "set_multiplex",
    "shutdown",
    "start",
    "state",
    "stop",
    "thread_id",
    "thread_init",
    "unlock",
    "unregister_thread",
    "unregster_thread",
    "write",
};

_Static_assert(COUNT_OF(routines_of_papi_7) == 73, "PAPI 7 has 73 routines");

static void assert_spellings(const char *prefix, const char *routine)
{
    static const char *const endings[] = {"_", "__", ""};
    char name[PAPI_MAX_STR_LEN];
    void *first = NULL;

    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        snprintf(name, sizeof name, "%s%s%s", prefix, routine, endings[i]);
        if (i == 0)
            first = dlsym(RTLD_DEFAULT, name);
        if (!first || dlsym(RTLD_DEFAULT, name) != first)
            fail_test("%s is missing, or is another routine", name);
    }
    for (char *letter = name; *letter; letter++)
        *letter = (char)toupper((unsigned char)*letter);
    if (dlsym(RTLD_DEFAULT, name) != first)
        fail_test("%s is missing, or is another routine", name);
}

/* Calls `check` with the name after each `prefix` in the file that an opening bracket follows. */
static int for_each_call(const char *path, const char *prefix, void (*check)(const char *name))
{
    char *text = read_file(path);
    int count = 0;

    for (const char *at = text; (at = strstr(at, prefix));) {
        char name[PAPI_MAX_STR_LEN];
        char next;

        at += strlen(prefix);
        if (sscanf(at, "%127[a-z0-9_]%c", name, &next) == 2 && next == '(') {
            check(name);
            count++;
        }
    }
    free(text);
    return count;
}

static void check_papif(const char *name)
{
    assert_spellings("papif_", name);
}

static void assert_tested(const char *name)
{
    char *tests[] = {read_file(TEST_FOLDER "/counting.f90"),
                     read_file(TEST_FOLDER "/information.f90"),
                     read_file(TEST_FOLDER "/routines.f90")};
    char call[PAPI_2MAX_STR_LEN];
    bool is_called = false;

    snprintf(call, sizeof call, "F_%s(", name);
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        is_called |= strstr(tests[i], call) != NULL;
        free(tests[i]);
    }
    if (!is_called)
        fail_test("no test calls %s", name);
}

static void check_papixf(const char *name)
{
    char *module = read_file(MODULE_SOURCE);
    char heading[PAPI_2MAX_STR_LEN];

    assert_spellings("papixf_", name);
    snprintf(heading, sizeof heading, "subroutine PAPIXF_%s(", name);
    if (!strstr(module, heading))
        fail_test("the module lacks PAPIXF_%s", name);
    free(module);
}

TEST(the_routines_of_papi_7_are_there)
{
    assert_equal(PAPI_is_initialized(), PAPI_NOT_INITED); /* Makes the linker keep the library. */
    for (size_t i = 0; i < COUNT_OF(routines_of_papi_7); i++)
        check_papif(routines_of_papi_7[i]);
}

TEST(the_module_has_them_but_for_the_misspelt_one_and_seven_of_papi_5)
{
    assert_equal(for_each_call(MODULE_SOURCE, "subroutine PAPIF_", check_papif), 73 - 1 + 7);
}

TEST(each_call_of_papix_h_has_a_routine)
{
    assert_true(for_each_call(PAPIX_HEADER, "PAPIX_", check_papixf) >= 3);
}

TEST(the_tests_call_each_routine)
{
    assert_true(for_each_call(MODULE_SOURCE, "subroutine PAPIF_", assert_tested) > 0);
    assert_true(for_each_call(MODULE_SOURCE, "subroutine PAPIXF_", assert_tested) > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_routines_of_papi_7_are_there),
        cmocka_unit_test(the_module_has_them_but_for_the_misspelt_one_and_seven_of_papi_5),
        cmocka_unit_test(each_call_of_papix_h_has_a_routine),
        cmocka_unit_test(the_tests_call_each_routine),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
