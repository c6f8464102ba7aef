/* The programs on fake machines, where there are presets and each refusal can be arranged. */
#include "programs/output.h"
#include "support/testing.h"

#define ROW "^PAPI_[A-Z0-9_]+ +0x8[0-9a-f]{7}  "

static void use_machine(const char *name)
{
    setenv("PAPILLON_FAKE_MACHINE", name, 1);
    setenv("LIBPFM_FORCE_PMU", "skl", 1);
}

TEST(avail_has_papis_columns_and_its_closing_line_adds_up)
{
    use_machine("skylake");
    run(0, "fake_papi_avail");
    assert_line("^PAPI version             : 7.2.0.0$");
    assert_line("^Number Hardware Counters : 7$");
    assert_line("^Fast counter read \\(rdpmc\\): yes$");
    assert_line("^PAPI_TOT_INS 0x80000032  Yes   No   [A-Z]");
    assert_line("^PAPI_DP_OPS  0x80000068  Yes   Yes  [A-Z]");
    assert_line("^PAPI_FXU_IDL 0x80000011  No    No   [A-Z]");
    assert_equal(count_lines(ROW), 108);

    const int available = count_lines(ROW "Yes");
    const int derived = count_lines(ROW "Yes   Yes");

    assert_equal(captured_number("^Of 108 possible events, ([0-9]+) are available"), available);
    assert_equal(captured_number("^Of .* of which ([0-9]+) are derived\\.$"), derived);
    for (const char *const *flag = (const char *const[]){"-a", "--check", NULL}; *flag; flag++) {
        run(0, "fake_papi_avail", *flag);
        assert_line("^PAPI_DP_OPS  0x80000068  Yes  [A-Z]");
        assert_equal(count_lines(ROW), available);
        assert_equal(captured_number("^Of [0-9]+ available events, ([0-9]+) are"), derived);
    }
}

TEST(avails_filters_are_ored)
{
    use_machine("skylake");
    run(0, "fake_papi_avail", "--tlb", "--fp");
    assert_line("^PAPI_TLB_DM ");
    assert_line("^PAPI_FP_OPS ");
    assert_equal(count_lines("^PAPI_(BR|L[123])_"), 0);
    assert_equal(captured_number("^Of ([0-9]+) possible"), count_lines(ROW));
}

TEST(avail_shows_formulas_and_their_events)
{
    use_machine("skylake");
    run(0, "fake_papi_avail", "-d", "--br");
    assert_line("^PAPI_BR_PRC\t0x8000002f\t2\t\\|.*\\|$");
    assert_line("^ \\|DERIVED_SUB\\|$");
    assert_line("^ Native Code\\[1\\]: 0x4[0-9a-f]{7} \\|BR_MISP_RETIRED:CONDITIONAL\\|$");
    run(0, "fake_papi_avail", "-e", "papi_br_prc");
    assert_line("^Event name: +PAPI_BR_PRC$");
    assert_line("^Number of Native Events: +2$");
    run(0, "fake_papi_avail", "-e", "PAPI_BR_PRC", "--json");

    json_t *event = find_named(member(latest_json(), "events"), "PAPI_BR_PRC");

    assert_equal(json_integer_value(member(event, "code")), 0x8000002f);
    assert_equal(json_array_size(member(event, "natives")), 2);
    assert_true(json_is_true(member(event, "derived")) && json_is_null(member(event, "simulated")));
}

TEST(one_event_that_is_lacking_or_misspelt_fails_with_the_reason)
{
    use_machine("skylake");
    run(1, "fake_papi_avail", "-e", "PAPI_FXU_IDL");
    assert_line("^PAPI_FXU_IDL is NOT available: .+");
    assert_line("^Derived Type: +\\|NOT_DERIVED\\|$");
    assert_string_equal(run(1, "fake_papi_avail", "-e", "PAPI_TOT_INSS"), "");
    assert_contains(strstr(latest_stderr(), "PAPI_TOT_INSS") + 1, "PAPI_TOT_INS");
}

TEST(avail_says_why_there_are_no_presets)
{
    use_machine("no_pmu");
    assert_contains(run(0, "fake_papi_avail"), "no PMU");
    assert_equal(count_lines(ROW "No "), 108);
    use_machine("paranoid");
    assert_contains(run(0, "fake_papi_avail", "-a"), "perf_event_paranoid");
    assert_equal(count_lines(ROW), 0);
    assert_contains(run(0, "fake_papi_native_avail"), "perf_event_paranoid");
    run(1, "fake_papi_xml_event_info", "-c", "0");
    assert_contains(latest_stderr(), "perf_event_paranoid");
}

TEST(avail_says_how_to_turn_fast_reads_on)
{
    use_machine("no_rdpmc");
    run(0, "fake_papi_avail", "--tlb");
    assert_line("^Fast counter read \\(rdpmc\\): no$");
    assert_line("^About user-space reads   : .*echo 1 > .*/rdpmc$");
}

TEST(a_lack_of_descriptors_never_reads_as_unavailable)
{
    use_machine("few_descriptors");
    run(1, "fake_papi_avail");
    assert_contains(latest_stderr(), "descriptors");
    assert_equal(count_lines("^Of "), 0);
}

/* libpfm4 has only the tables of the architecture that it was built for. */
static void require_x86(void)
{
#ifndef __x86_64__
    skip();
#endif
}

TEST(native_avail_draws_boxes_with_masks_and_filters_names)
{
    require_x86();
    use_machine("skylake");
    run(0, "fake_papi_native_avail", "-i", "br_misp", "-i", "TASK-CLOCK", "-x", "exec");
    assert_line("^\\| BR_MISP_RETIRED +\\|$");
    assert_line("^\\|     :CONDITIONAL +\\|$");
    assert_line("^\\| perf::TASK-CLOCK +\\|$");
    assert_equal(count_lines("^\\| BR_MISP_EXEC"), 0);
    assert_equal(count_lines("^\\|"), count_lines("^\\|.{78}\\|$"));
    assert_equal(captured_number("^Total events reported: ([0-9]+)$"), count_lines("^\\| [^ ]"));
    run(0, "fake_papi_native_avail", "--noqual", "-i", "BR_MISP_RETIRED");
    assert_line("^\\| BR_MISP_RETIRED");
    assert_equal(count_lines("^\\|     :"), 0);
}

TEST(an_event_that_needs_a_mask_is_marked_and_shows_its_masks)
{
    require_x86();
    use_machine("skylake");
    run(0, "fake_papi_native_avail", "-c", "-i", "LONGEST_LAT_CACHE");
    assert_line("^\\| LONGEST_LAT_CACHE +<NA>\\|$");
    assert_line("^\\|     :MISS +\\|$");
    run(0, "fake_papi_native_avail", "-e", "LONGEST_LAT_CACHE");
    assert_line("^      Info: +:MISS -- .+");
    run(0, "fake_papi_avail", "-e", "LONGEST_LAT_CACHE");
    assert_line("^Event Code: {19}0x4[0-9a-f]{7}$");
    assert_line("^Description: {17}\\|.+\\|$");
    assert_line("^ Mask Info: {18}\\|:MISS\\|.+\\|$");
}

TEST(command_line_counts_the_rest_and_fails_if_one_event_does_not_fit)
{
    use_machine("skylake");
    run(1, "fake_papi_command_line", "r01c7", "r02c7", "r04c7", "r08c7", "r10c7", "PAPI_REF_CYC");
    assert_equal(count_lines("^Successfully added: "), 5);
    assert_line("^Failed adding: r10c7$");
    assert_line("^because: .*r10c7");
    assert_equal(count_lines(" : \t0$"), 5);
}

TEST(xml_lists_only_what_fits_beside_the_given_events)
{
    use_machine("skylake");
    run(0, "fake_papi_xml_event_info", "-p", "-c", "0");
    assert_line("<event index=\"55\" name=\"PAPI_BR_INS\" desc=\"");
    assert_equal(count_lines("PAPI_FXU_IDL|NATIVE"), 0);
    run(0, "fake_papi_xml_event_info", "-p", "-c", "0", "r01c7", "r02c7", "r04c7", "r08c7");
    assert_line("name=\"PAPI_TOT_CYC\"");
    assert_equal(count_lines("PAPI_BR_INS"), 0);
    run(1, "fake_papi_xml_event_info", "PAPI_FXU_IDL");
    assert_contains(latest_stderr(), "PAPI_FXU_IDL");
}

TEST(xml_escapes_its_texts)
{
    require_x86();
    use_machine("odd_name");
    run(0, "fake_papi_xml_event_info", "-n", "-c", "0");
    assert_line("<model string=\"&lt;A &amp; &quot;B&quot;&gt;\"/>");
    assert_line("<modifier name=\"L2_RQSTS:MISS\"");
    assert_equal(count_lines("^"),
                 count_lines("^ *<[?/]?[A-Za-z]+( [A-Za-z]+=\"([^\"<&]|&[a-z]+;)*\")*[?/]?>"
                             "( </modifier>)?$"));
}

TEST(cost_times_presets_and_derived_presets_or_says_why_not)
{
    use_machine("skylake");
    run(0, "fake_papi_cost", "-t", "10");
    assert_line("^Events: PAPI_TOT_CYC, PAPI_TOT_INS$");
    assert_line("^Total cost for PAPI_read \\(1 derived_postfix counter\\) over 10 iterations$");
    assert_line("^Total cost for PAPI_read \\(1 derived_\\[add\\|sub\\] counter\\)");
    use_machine("no_pmu");
    run(0, "fake_papi_cost", "-t", "10", "TESTS_QUIET");
    assert_line("^Events: perf::TASK-CLOCK, perf::PAGE-FAULTS$");
    assert_contains(latest_stderr(), "no PMU");
    use_machine("paranoid");
    run(1, "fake_papi_cost", "-t", "10");
    assert_contains(latest_stderr(), "perf_event_paranoid");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(avail_has_papis_columns_and_its_closing_line_adds_up),
        cmocka_unit_test(avails_filters_are_ored),
        cmocka_unit_test(avail_shows_formulas_and_their_events),
        cmocka_unit_test(one_event_that_is_lacking_or_misspelt_fails_with_the_reason),
        cmocka_unit_test(avail_says_why_there_are_no_presets),
        cmocka_unit_test(avail_says_how_to_turn_fast_reads_on),
        cmocka_unit_test(a_lack_of_descriptors_never_reads_as_unavailable),
        cmocka_unit_test(native_avail_draws_boxes_with_masks_and_filters_names),
        cmocka_unit_test(an_event_that_needs_a_mask_is_marked_and_shows_its_masks),
        cmocka_unit_test(command_line_counts_the_rest_and_fails_if_one_event_does_not_fit),
        cmocka_unit_test(xml_lists_only_what_fits_beside_the_given_events),
        cmocka_unit_test(xml_escapes_its_texts),
        cmocka_unit_test(cost_times_presets_and_derived_presets_or_says_why_not),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
