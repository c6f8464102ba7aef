/* papi_profile --sim. */
#include "sampling/profiles.h"

#include <stdio.h>

/* The same environment gives the same addresses, and so the same counts. */
#define CLEAN "env -i PATH=\"$PATH\" "

RUN_CASE(each_line_has_its_exact_flops)
{
    expect(0, "papi_profile --sim " WORKLOAD " shares 1");
    assert_contains(last.err, "sim, exact");
    assert_contains(last.err, "  inlined_step  ");
    load_report(PROFILE);
    assert_equal(number_at(line_with("half", "half's line"), "counts/PAPI_FP_OPS/total"), 100000);
    assert_equal(number_at(line_with("three_tenths", "tenths' line"), "counts/PAPI_FP_OPS/total"),
                 60000);
    assert_equal(total("fifth/inlined_step", "PAPI_FP_OPS"), 40000);
    assert_equal(number_at(report, "whole_program/counts/PAPI_FP_OPS/total"), 200000);
}

static void check_sums(const char *options, const char *command)
{
    const char *name;
    json_t *event;
    FILE *list = fopen("events", "w");

    expect(0, CLEAN "papi_sim %s --totals=totals.json %s", options, command);

    json_t *totals = json_at(parsed_file("totals.json"), "events");

    json_object_foreach (totals, name, event)
        fprintf(list, "%s,", name);
    fclose(list);
    /* The shortest form that has every line. Its costs are the time and then the events. */
    expect(0,
           CLEAN
           "papi_profile -q --sim %s -e \"$(cat events)\" %s && papi_report --callgrind " PROFILE
           " | awk '/^[0-9]/ { count = NF; for (i = 3; i <= NF; i++) sums[i] += $i } "
           "END { for (i = 3; i <= count; i++) printf \"%%.0f \", sums[i] }'",
           options, command);
    assert_true(json_object_size(totals) > 30);

    char *next = last.out;

    json_object_foreach (totals, name, event) {
        const long long sum = strtoll(next, &next, 10);

        /* A lone instruction may miss two lines, and that form can't hold its -1 hits. */
        if (sum != json_integer_value(json_at(event, "value")) && !strstr(name, "L1_ICH") &&
            !strstr(name, "L1_TCH"))
            fail_test("the lines have %lld of %s, and the program %.0f", sum, name,
                      number_at(event, "value"));
    }
}

RUN_CASE(the_lines_add_up_to_the_total_of_every_event)
{
    check_sums("--l1d=4K,2 --l2=16K,4 --l3=64K,8 --dtlb=8,2", WORKLOAD " shares 10");
}

/* A profile takes the general way through the caches, where papi_sim has code for these shapes. */
RUN_CASE(also_with_the_usual_numbers_of_ways)
{
    check_sums("--l1d=32K,8 --l2=64K,16 --l3=128K,16 --dtlb=64,4",
               "gzip -c " WORKLOAD " >/dev/null");
}

RUN_CASE(also_over_fork_and_exec)
{
    check_sums("--no-model", WORKLOAD " again 1");
}

RUN_CASE(runs_repeat_and_a_comparison_names_the_function_that_got_slower)
{
    expect(0, "for run in old:1 same:1 new:2; do papi_profile -q --sim -o ${run%%:*} " WORKLOAD
              " shares 1 ${run#*:} || exit; done; "
              "papi_report --csv old > old.csv && papi_report --csv same | cmp - old.csv");
    expect(3, "papi_report --diff --fail-above 1 --on PAPI_FP_OPS --csv old new");
    assert_contains(last.out,
                    "old_region\nfifth,PAPI_FP_OPS,exact,complete,complete,40000,80000,100,above");
    assert_equal(occurrences(last.out, ",above"), 2); /* And the whole program. */
}

RUN_CASE(a_program_that_is_missing_leaves_no_profile)
{
    expect(127, "papi_profile --sim ./missing");
    assert_contains(last.err, "./missing");
    expect(0, "test ! -e " PROFILE);
}
