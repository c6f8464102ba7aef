/* What every program does alike. The arguments are their names. */
#include "programs/output.h"
#include "support/child.h"
#include "support/files.h"
#include "support/testing.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>

static char **programs;

TEST(help_and_version_name_the_program)
{
    for (char **name = programs; *name; name++) {
        assert_contains(run(0, *name, "--help"), *name);
        assert_line("^[Uu]sage: ");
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

/* A man page writes each dash of an option as "\-". */
static void assert_has_options_of(const char *help, const char *page)
{
    for (const char *at = help; (at = strstr(at, " --"));) {
        char option[NAME_MAX];
        char *end = option;

        for (at++; (islower(*at) || isdigit(*at) || *at == '-' || *at == '_') &&
                   end < option + sizeof option - 3;
             at++)
            end = *at == '-' ? stpcpy(end, "\\-") : mempcpy(end, at, 1);
        *end = '\0';
        assert_contains(page, option);
    }
}

TEST(each_has_a_man_page_with_all_its_options)
{
    for (char **name = programs; *name; name++) {
        char path[PATH_MAX];

        snprintf(path, sizeof path, "%s/share/man/man1/%s.1", build_folder(), *name);

        char *page = read_file(path);

        assert_contains(page, *name);
        assert_contains(page, ".SH EXIT STATUS");
        assert_has_options_of(run(0, *name, "--help"), page);
        free(page);
    }
}

TEST(each_listing_comes_as_json_too)
{
    static const char *const cases[][6] = {
        {"events", "papi_avail", "--json"},
        {"events", "papi_native_avail", "--json"},
        {"components", "papi_component_avail", "--json"},
        {"devices", "papi_hardware_avail", "--json"},
        {"errors", "papi_error_codes", "--json"},
        {"caches", "papi_mem_info", "--json"},
        {"natives", "papi_xml_event_info", "--json"},
        {"events", "papi_decode", "--json"},
        {"groups", "papi_stat", "--groups", "--json"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        run_arguments(0, &cases[i][1]);
        assert_true(json_is_array(member(latest_json(), cases[i][0])));
    }
    assert_non_null(find_named(member(latest_json(), "groups"), "IPC"));
}

TEST(output_that_cannot_be_written_is_a_failure)
{
    static const char *const listers[] = {
        "papi_avail",          "papi_native_avail", "papi_component_avail",
        "papi_hardware_avail", "papi_error_codes",  "papi_mem_info",
        "papi_xml_event_info", "papi_version",      "papi_decode",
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
        cmocka_unit_test(each_has_a_man_page_with_all_its_options),
        cmocka_unit_test(each_listing_comes_as_json_too),
        cmocka_unit_test(output_that_cannot_be_written_is_a_failure),
        cmocka_unit_test(bad_arguments_are_usage_errors_that_name_the_cause),
    };

    programs = argv + 1;
    return argc > 1 ? cmocka_run_group_tests(tests, NULL, NULL) : EXIT_FAILURE;
}
