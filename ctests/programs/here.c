/* The programs on the real kernel, against what the shared library tells any other program. */
#include "programs/output.h"
#include "support/files.h"
#include "support/testing.h"

#include <papix.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int initialise(void **state)
{
    (void)state;
    return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT;
}

static void require_counting(void)
{
    if (PAPI_query_named_event("perf::TASK-CLOCK") != PAPI_OK)
        skip();
}

static bool can_be_added_and_started(const char *name)
{
    int set = PAPI_NULL;

    assert_ok(PAPI_create_eventset(&set));

    const bool works = PAPI_add_named_event(set, name) == PAPI_OK && PAPI_start(set) == PAPI_OK;

    if (works)
        assert_ok(PAPI_stop(set, NULL));
    assert_ok(PAPI_cleanup_eventset(set));
    assert_ok(PAPI_destroy_eventset(&set));
    return works;
}

static void assert_listing_is_truthful(json_t *events)
{
    assert_true(json_array_size(events) > 0);
    for (size_t i = 0; i < json_array_size(events); i++) {
        json_t *event = json_array_get(events, i);
        const char *name = json_string_value(member(event, "name"));
        const bool is_listed = json_is_true(member(event, "available"));

        if (is_listed != (PAPI_query_named_event(name) == PAPI_OK) ||
            is_listed != can_be_added_and_started(name))
            fail_test("the listing, the query and a start disagree on %s", name);
        assert_equal(json_string_length(member(event, "reason")) == 0, is_listed);
    }
}

TEST(a_preset_is_listed_if_and_only_if_it_can_be_counted)
{
    run(0, "papi_avail", "--json");
    assert_equal(json_array_size(member(latest_json(), "events")), 108);
    assert_listing_is_truthful(member(latest_json(), "events"));
}

TEST(so_is_a_checked_native_event)
{
    require_counting();
    run(0, "papi_native_avail", "--json", "-c", "--noqual", "-i", "perf::");
    assert_listing_is_truthful(member(latest_json(), "events"));
    assert_string_equal(
        json_string_value(
            member(find_named(member(latest_json(), "events"), "perf::TASK-CLOCK"), "units")),
        "ns");
}

TEST(component_avail_lists_each_component_with_its_reason)
{
    const int count = PAPI_num_components();
    int disabled = 0;

    run(0, "papi_component_avail", "--json");
    assert_equal(json_array_size(member(latest_json(), "components")), count);
    for (int i = 0; i < count; i++) {
        const PAPI_component_info_t *info = PAPI_get_component_info(i);
        json_t *component = find_named(member(latest_json(), "components"), info->name);

        assert_equal(json_integer_value(member(component, "presets")), info->num_preset_events);
        assert_equal(json_string_length(member(component, "reason")) > 0, info->disabled != 0);
        disabled += info->disabled != 0;
    }
    run(0, "papi_component_avail", "-d");
    assert_equal(count_lines("^Name:   "), 2 * count - disabled);
    assert_equal(count_lines("^   \\\\-> Disabled: ."), disabled);
    assert_equal(count_lines("^ +Native: [0-9]+, Preset: [0-9]+, Counters: [0-9]+$"),
                 count - disabled);
}

TEST(command_line_counts_its_work)
{
    require_counting();
    run(1, "papi_command_line", "perf::TASK-CLOCK", "no\"such", "page-faults");
    assert_line("^Failed adding: no\"such$");
    assert_true(captured_number("^perf::TASK-CLOCK : \t([0-9]+) ns$") > 1e5);
    /* A read and a write fault for each page of 4 MiB at most; fewer with huge pages. A sanitizer
     * adds those of its shadow memory. */
    assert_between(captured_number("^page-faults : \t([0-9]+)$"), 2, IS_SANITIZED ? 8000 : 2100);
    run(0, "papi_command_line", "-x", "page-faults");
    assert_line("^page-faults : \t0X[0-9A-F]+$");
    run(1, "papi_command_line", "--json", "no\"such", "page-faults");
    assert_true(
        json_is_null(member(find_named(member(latest_json(), "events"), "no\"such"), "value")));
    assert_true(json_integer_value(member(
                    find_named(member(latest_json(), "events"), "page-faults"), "value")) > 0);
    if (PAPI_query_event(PAPI_TOT_INS) == PAPI_OK) {
        const long long steps = 10LL << 19;

        run(0, "papi_command_line", "PAPI_TOT_INS");
        assert_between(captured_number("^PAPI_TOT_INS : \t([0-9]+)$"), 3 * steps, 100 * steps);
    }
}

static double number(json_t *object, const char *key)
{
    return json_number_value(member(object, key));
}

TEST(costs_are_ordered_and_the_histogram_holds_every_call)
{
    require_counting();
    run(0, "papi_cost", "-t", "200", "--json", "task-clock");

    json_t *costs = member(latest_json(), "costs");
    json_t *read = find_named(costs, "PAPI_read (1 counter)");

    assert_equal(json_array_size(costs), 6);
    assert_true(number(read, "min") <= number(read, "p25") &&
                number(read, "p25") <= number(read, "p75") &&
                number(read, "p99") <= number(read, "max"));
    assert_true(number(read, "min") <= number(read, "mean") &&
                number(read, "mean") <= number(read, "max"));
    assert_true(number(read, "p50") > number(find_named(costs, "loop latency"), "p50"));
    run(0, "papi_cost", "-t", "200", "-p", "-s", "-d", "-b", "1", "task-clock");
    assert_equal(
        count_lines("^(min cycles   |max cycles   |mean cycles  |std deviation): [0-9.]+$"), 24);
    assert_equal(count_lines("^[0-9]+% cycles   : [0-9]+$"), 24);
    assert_equal(count_lines("^ *[0-9]+:\\*{60} 200$"), 6);
}

TEST(multiplex_cost_writes_a_row_for_each_size)
{
    require_counting();

    char *folder = make_temporary_directory();

    assert_equal(chdir(folder), 0);
    run(0, "papi_multiplex_cost", "-t", "20", "-m", "2", "-x", "3", "-s");
    assert_equal(count_lines("^Wrote papi_[a-z_]+\\.dat$"), 5);

    char *table = read_file("papi_read.dat");
    char *end;

    assert_equal(strncmp(table, "###Multiplexed PAPI_read()\n#number", 34), 0);

    const long first_size =
        strtol(strstr(table, "sw std dev\n") + strlen("sw std dev\n"), &end, 10);

    assert_equal(first_size, 2);
    assert_true(strtol(end, &end, 10) > 0);
    assert_contains(end, "\tNaN\tNaN\tNaN\tNaN\n                   3\t");
    free(table);
    remove_tree("papi_read.dat");
    assert_equal(mkdir("papi_read.dat", 0700), 0);
    run(1, "papi_multiplex_cost", "-t", "1", "-x", "1");
    assert_contains(latest_stderr(), "can't write papi_read.dat");
    run(0, "papi_multiplex_cost", "-t", "20", "-x", "2", "--json");
    assert_equal(json_array_size(member(latest_json(), "costs")), 10);
    assert_true(number(member(find_named(member(latest_json(), "costs"), "PAPI_read"), "software"),
                       "max") > 0);
    assert_equal(chdir("/"), 0);
    remove_temporary_directory(folder);
}

TEST(clockres_finds_that_no_timer_goes_back_or_beats_its_unit)
{
    run(0, "papi_clockres", "-t", "5000", "--json");
    assert_equal(json_array_size(member(latest_json(), "timers")), 6);

    json_t *timer = find_named(member(latest_json(), "timers"), "PAPI_get_virt_usec");

    assert_true(number(member(timer, "steps"), "min") >= 0);
    assert_true(number(timer, "resolution") >= 1);
    timer = find_named(member(latest_json(), "timers"), "PAPI_get_real_usec");
    if (!json_is_true(member(timer, "resolution_is_upper_bound")))
        assert_true(number(timer, "resolution") == 1);
    run(0, "papi_clockres", "-t", "5000");
    assert_equal(count_lines("^PAPI_get_[a-z_]+ : +[0-9.]+ +<? *[0-9.]+$"), 6);
}

TEST(error_codes_and_version_are_the_librarys)
{
    assert_string_equal(run(0, "papi_version"), "PAPI Version: 7.2.0.0\n");
    assert_contains(run(0, "papi_error_codes"), PAPI_strerror(PAPI_ECNFLCT));
    assert_equal(count_lines("^Error code +-?[0-9]+: ."), PAPI_NUM_ERRORS);
    run(0, "papi_error_codes", "--json");

    json_t *error = json_array_get(member(latest_json(), "errors"), -PAPI_EPERM);

    assert_equal(number(error, "code"), PAPI_EPERM);
    assert_string_equal(json_string_value(member(error, "text")), PAPI_strerror(PAPI_EPERM));
}

TEST(mem_info_and_hardware_avail_show_what_hwloc_finds)
{
    setenv("HWLOC_SYNTHETIC",
           "pack:2 [numa(memory=1GiB)] l2:1(size=2MiB) l1d:2(size=48KiB) core:1 pu:2", 1);
    assert_contains(run(0, "papi_mem_info"), "L1 Data Cache:\n  Total size:            48 KB\n"
                                             "  Line size:             64 B\n"
                                             "  Number of Lines:      768\n");
    run(0, "papi_mem_info", "--json");
    assert_equal(number(json_array_get(member(latest_json(), "caches"), 1), "bytes"), 2 << 20);
    run(0, "papi_hardware_avail");
    assert_line("^Sockets +: 2$");
    assert_line("^L2 Cache +: Size/LineSize/Lines/Assoc 2048KB/64B/32768/");
    assert_line("^Numa Node 1 Memory +: 1024MB$");
    assert_line("^Numa Node 1 Threads +: 4 5 6 7 $");
    assert_line("^NVIDIA +\\(0\\)$");
    run(0, "papi_hardware_avail", "--json");
    assert_equal(json_array_size(member(latest_json(), "devices")), 2);
    assert_equal(json_array_size(member(json_array_get(member(latest_json(), "nodes"), 1), "cpus")),
                 4);
    unsetenv("HWLOC_SYNTHETIC");
}

TEST(xml_event_info_has_a_json_twin)
{
    run(0, "papi_xml_event_info", "-p");

    const int presets = count_lines("<event ");

    assert_equal(presets, PAPI_get_component_info(0)->num_preset_events);
    run(0, "papi_xml_event_info", "-p", "--json");
    assert_equal(json_array_size(member(latest_json(), "presets")), presets);
    assert_equal(json_array_size(member(latest_json(), "natives")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_preset_is_listed_if_and_only_if_it_can_be_counted),
        cmocka_unit_test(so_is_a_checked_native_event),
        cmocka_unit_test(component_avail_lists_each_component_with_its_reason),
        cmocka_unit_test(command_line_counts_its_work),
        cmocka_unit_test(costs_are_ordered_and_the_histogram_holds_every_call),
        cmocka_unit_test(multiplex_cost_writes_a_row_for_each_size),
        cmocka_unit_test(clockres_finds_that_no_timer_goes_back_or_beats_its_unit),
        cmocka_unit_test(error_codes_and_version_are_the_librarys),
        cmocka_unit_test(mem_info_and_hardware_avail_show_what_hwloc_finds),
        cmocka_unit_test(xml_event_info_has_a_json_twin),
    };

    return cmocka_run_group_tests(tests, initialise, NULL);
}
