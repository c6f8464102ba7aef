/* What every program does alike. The arguments are their names. */
#include "programs/output.h"
#include "support/child.h"
#include "support/files.h"
#include "support/testing.h"

#include <limits.h>
#include <stdio.h>

static char **programs;

TEST(help_and_version_name_the_program)
{
    for (char **name = programs; *name; name++) {
        assert_contains(run(0, *name, "--help"), *name);
        assert_line("^Usage: ");
        assert_equal(count_lines("^.{101}"), 0);
        assert_contains(run(0, *name, "--version"), *name);
        assert_line("Papillon " PAPILLON_VERSION);
    }
}

TEST(an_unknown_option_is_named_and_fails)
{
    for (char **name = programs; *name; name++) {
        assert_string_equal(run(ANY_FAILURE, *name, "--no-such-option"), "");
        assert_contains(latest_stderr(), "no-such-option");
    }
}

TEST(each_has_a_man_page)
{
    for (char **name = programs; *name; name++) {
        char path[PATH_MAX];

        snprintf(path, sizeof path, "%s/share/man/man1/%s.1", build_folder(), *name);

        char *page = read_file(path);

        assert_contains(page, *name);
        assert_contains(page, ".SH OPTIONS");
        free(page);
    }
}

TEST(output_that_cannot_be_written_is_a_failure)
{
    static const char *const listers[] = {
        "papi_avail",       "papi_native_avail", "papi_component_avail", "papi_hardware_avail",
        "papi_error_codes", "papi_mem_info",     "papi_xml_event_info",  "papi_version",
    };

    for (size_t i = 0; i < COUNT_OF(listers); i++) {
        char path[PATH_MAX];

        snprintf(path, sizeof path, "%s/bin/%s", build_folder(), listers[i]);

        struct program_result result =
            run_program((const char *const[]){"sh", "-c", "\"$0\" >/dev/full", path, NULL});

        assert_equal(result.status, 1);
        assert_contains(result.err, "can't write the output");
        program_result_free(&result);
    }
}

TEST(bad_arguments_are_usage_errors_that_name_the_cause)
{
    static const char *const cases[][7] = {
        {"stray", "papi_avail", "stray"},
        {"name an event", "papi_command_line"},
        {"from 1 to", "papi_cost", "-t", "0"},
        {"'1e6'", "papi_cost", "-t", "1e6"},
        {"--bins", "papi_cost", "-b", "-3"},
        {"more than --max", "papi_multiplex_cost", "-m", "3", "-x", "2"},
        {"to 384", "papi_multiplex_cost", "-x", "385"},
        {"nothing to time", "papi_multiplex_cost", "-s", "-k"},
        {"--component", "papi_xml_event_info", "-c", "99"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(run_arguments(2, &cases[i][1]), "");
        assert_contains(latest_stderr(), cases[i][0]);
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(help_and_version_name_the_program),
        cmocka_unit_test(an_unknown_option_is_named_and_fails),
        cmocka_unit_test(each_has_a_man_page),
        cmocka_unit_test(output_that_cannot_be_written_is_a_failure),
        cmocka_unit_test(bad_arguments_are_usage_errors_that_name_the_cause),
    };

    programs = argv + 1;
    return argc > 1 ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
