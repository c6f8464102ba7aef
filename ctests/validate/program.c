/* papi_validate as a user runs it. Arguments: where (host, guest or simulator), the program, and
 * for the simulator papi_sim. */
#include "support/child.h"
#include "support/files.h"
#include "support/testing.h"

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

enum { EXIT_USAGE = 2, EXIT_WRONG_COUNTS = 3 };

static const char *validate;
static const char *simulator;

#define RUN(...) run_program((const char *const[]){__VA_ARGS__, NULL})

/* The caller releases the document. */
static json_t *report_of(struct program_result result, int status)
{
    json_t *report = json_loads(result.out, 0, NULL);

    if (result.status != status || !report)
        fail_test("status %d\n%s%s", result.status, result.err, result.out);
    assert_string_equal(result.err, "");
    program_result_free(&result);
    return report;
}

static const char *text_at(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static const json_t *find(const json_t *array, const char *key, const char *value)
{
    for (size_t i = 0; i < json_array_size(array); i++)
        if (strcmp(text_at(json_array_get(array, i), key), value) == 0)
            return json_array_get(array, i);
    fail_test("the report has no %s %s", key, value);
}

static const json_t *preset(const json_t *report, const char *name)
{
    return find(json_object_get(report, "presets"), "name", name);
}

static long long measured(const json_t *report, const char *name, const char *kernel)
{
    const json_t *trials = json_object_get(preset(report, name), "trials");

    return json_integer_value(json_object_get(find(trials, "kernel", kernel), "measured"));
}

static size_t count_verdicts(const json_t *report, const char *verdict)
{
    const json_t *presets = json_object_get(report, "presets");
    size_t count = 0;

    for (size_t i = 0; i < json_array_size(presets); i++)
        count += strcmp(text_at(json_array_get(presets, i), "verdict"), verdict) == 0;
    return count;
}

TEST(a_name_that_is_no_preset_is_a_usage_error)
{
    struct program_result result = RUN(validate, "PAPI_TOT_INSN");

    assert_equal(result.status, EXIT_USAGE);
    assert_contains(result.err, "PAPI_TOT_INSN is no preset");
    program_result_free(&result);
}

TEST(without_counters_it_fails_and_says_why)
{
    struct program_result result = RUN(validate, "TOT_INS");
    const bool has_counters = result.out[0] != '\0';

    program_result_free(&result);
    if (has_counters)
        skip();
    result = RUN(validate);
    assert_equal(result.status, EXIT_FAILURE);
    assert_string_equal(result.out, "");
    assert_contains(result.err, "PAPI_TOT_INS can't be counted: ");
    program_result_free(&result);
}

TEST(every_checked_preset_passes_in_the_simulator)
{
    const long long rounds = 8192;
    /* Small caches keep the working sets small, whatever the host has. */
    json_t *report = report_of(
        RUN(simulator, "--standard-caches", "--l2", "256K,8", "--l3", "4M,16", validate, "--json"),
        EXIT_SUCCESS);

    assert_true(count_verdicts(report, "pass") >= 80);
    assert_string_equal(text_at(preset(report, "PAPI_DP_OPS"), "origin"), "exact");
    assert_string_equal(text_at(preset(report, "PAPI_L2_DCM"), "origin"), "modelled");
    assert_equal(measured(report, "PAPI_TOT_INS", "integers"), 18 * rounds);
    assert_equal(measured(report, "PAPI_DP_OPS", "double-128"), 10 * rounds);
    assert_equal(measured(report, "PAPI_BR_UCN", "branches"), 4 * rounds);
    assert_near(measured(report, "PAPI_L2_DCM", "loads-in-l3"), rounds, 0.02);
    assert_between(measured(report, "PAPI_L3_DCM", "loads-in-l3"), -100, 100);
    json_decref(report);
}

TEST(the_emulator_passes_instructions_and_its_dead_events_are_flagged)
{
    static const char *const dead[] = {"PAPI_BR_CN", "PAPI_BR_MSP", "PAPI_MEM_RCY"};
    const long long rounds = 65536;
    json_t *report = report_of(RUN(validate, "--json"), EXIT_WRONG_COUNTS);

    assert_string_equal(text_at(preset(report, "PAPI_TOT_INS"), "verdict"), "pass");
    assert_string_equal(text_at(preset(report, "PAPI_TOT_CYC"), "verdict"), "pass");
    assert_equal(measured(report, "PAPI_TOT_INS", "branches"), 12 * rounds);
    for (size_t i = 0; i < COUNT_OF(dead); i++)
        assert_string_equal(text_at(preset(report, dead[i]), "verdict"), "zero");
    assert_equal(count_verdicts(report, "pass"), 2);
    assert_equal(count_verdicts(report, "wrong"), 0);
    assert_string_equal(text_at(preset(report, "PAPI_HW_INT"), "verdict"), "unchecked");
    assert_equal(count_verdicts(report, "unchecked"), 1);
    json_decref(report);
}

TEST(a_named_preset_is_checked_alone)
{
    struct program_result result = RUN(validate, "--all", "tot_ins");

    assert_equal(result.status, EXIT_SUCCESS);
    assert_contains(result.out,
                    "PAPI_TOT_INS  machine   loads                   655360       655360  pass\n");
    assert_contains(result.out, "1 pass, 0 wrong, 0 stay at zero, 0 unchecked.");
    program_result_free(&result);
}

TEST(a_wrong_definition_is_caught_and_its_note_shown)
{
    char *directory = make_temporary_directory();
    char path[1024];

    write_file(directory, "mine", "include armv8\nLD_INS = INST_RETIRED\n note Not only loads.\n");
    snprintf(path, sizeof path, "%s/mine", directory);
    assert_equal(setenv("PAPILLON_PRESETS_FILE", path, 1), 0);

    struct program_result result = RUN(validate, "PAPI_LD_INS");

    assert_equal(unsetenv("PAPILLON_PRESETS_FILE"), 0);
    assert_equal(result.status, EXIT_WRONG_COUNTS);
    assert_contains(result.out, "wrong\n    Not only loads.");
    program_result_free(&result);
    remove_temporary_directory(directory);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest on_the_host[] = {
        cmocka_unit_test(a_name_that_is_no_preset_is_a_usage_error),
        cmocka_unit_test(without_counters_it_fails_and_says_why),
    };
    const struct CMUnitTest in_the_simulator[] = {
        cmocka_unit_test(every_checked_preset_passes_in_the_simulator),
    };
    const struct CMUnitTest in_the_guest[] = {
        cmocka_unit_test(the_emulator_passes_instructions_and_its_dead_events_are_flagged),
        cmocka_unit_test(a_named_preset_is_checked_alone),
        cmocka_unit_test(a_wrong_definition_is_caught_and_its_note_shown),
    };

    if (argc < 3)
        return EXIT_USAGE;
    validate = argv[2];
    simulator = argv[3];
    if (strcmp(argv[1], "guest") == 0)
        return cmocka_run_group_tests(in_the_guest, NULL, NULL);
    if (strcmp(argv[1], "simulator") == 0)
        return cmocka_run_group_tests(in_the_simulator, NULL, NULL);
    return cmocka_run_group_tests(on_the_host, NULL, NULL);
}
