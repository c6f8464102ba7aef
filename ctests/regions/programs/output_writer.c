/* papi_hl_output_writer.py, and the documents of papi_report --papi behind it. */
#include "regions/programs/samples.h"

static json_t *written(const char *options, const char *file)
{
    need_program("python3");
    expect(0, "papi_hl_output_writer.py %s >printed && cmp printed %s", options, file);
    return parsed_file(file);
}

RUN_CASE(the_summary_has_papis_labels)
{
    write_papi_rank("papi_hl_output", 0);
    write_papi_rank("papi_hl_output", 1);

    json_t *inner = json_at(written("", "papi_sum.json"), "inner");

    assert_equal(number_at(inner, "Region count"), 6);
    assert_near(number_at(inner, "Real time in s"), 9, 0);
    assert_near(json_number_value(json_object_get(inner, "MFLOPS/s")), 2, 0);
    assert_equal(number_at(inner, "coretemp:::t/median"), 20);
    assert_null(json_at(inner, "coretemp:::t/total"));
    assert_equal(number_at(inner, "Number of ranks"), 2);

    inner = json_at(written("--notation=raw --source papi_hl_output", "papi_sum.json"), "inner");
    assert_equal(number_at(inner, "region_count"), 6);
    assert_equal(number_at(inner, "PAPI_FP_OPS/total"), 36000000);
    assert_equal(number_at(inner, "PAPI_FP_OPS/median"), 3000000);
}

RUN_CASE(the_detail_has_every_record)
{
    write_papi_rank("run", 5);

    json_t *detail = written("--type detail --source_file run/rank_000005.json", "papi.json");

    assert_near(number_at(detail, "ranks/5/threads/0/regions/3/Real time in s"), 6, 0);
    detail = written("--type detail --notation raw --format json --source_dir run", "papi.json");
    assert_string_equal(text_at(detail, "ranks/5/threads/0/regions/2/PAPI_FP_OPS/read_1"), "5");
}

SCENARIO(five_visits)
{
    for (int visit = 0; visit < 5; visit++) {
        begin("step");
        end("step");
    }
}

RUN_CASE(totals_give_visit_counts_and_only_single_visits_give_a_median)
{
    for (int keeps_visits = 0; keeps_visits <= 1; keeps_visits++) {
        expect(0, "PAPI_HL_PER_VISIT=%d play five_visits", keeps_visits);

        json_t *step = json_at(written("--notation raw", "papi_sum.json"), "step");

        assert_equal(number_at(step, "region_count"), 5);
        assert_equal(json_at(step, "real_time_nsec/median") != NULL, keeps_visits);
        assert_true(5 * number_at(step, "real_time_nsec/min") <=
                    number_at(step, "real_time_nsec/total"));
    }
}

RUN_CASE(a_failure_writes_no_file)
{
    need_program("python3");
    expect(1, "papi_hl_output_writer.py --source_dir nowhere");
    assert_contains(last.err, "nowhere can't be read");
    expect(0, "test ! -e papi_sum.json");
}
