/* Page faults are the one thing that every kernel counts exactly. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "support/child.h"

#include <fcntl.h>
#include <unistd.h>

/* Runs each call once, so that it causes no fault of its own later. */
static int warmed(int set)
{
    long long values[4] = {0};

    assert_ok(PAPI_start(set));
    touch_pages(1);
    read_first(set);
    assert_ok(PAPI_accum(set, values));
    assert_ok(PAPI_reset(set));
    stop_first(set);
    return set;
}

CASE(page_faults_are_counted_exactly)
{
    static const size_t sizes[] = {0, 1, 100, 3000};

    init_library();

    const int set = warmed(SET_OF(FAULTS, MINOR_FAULTS));

    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        long long values[2];

        assert_ok(PAPI_start(set));
        touch_pages(sizes[i]);
        assert_ok(PAPI_stop(set, values));
        assert_exact_faults(values[0], sizes[i]);
        assert_exact_faults(values[1], sizes[i]);
        touch_pages(500);
    }
}

CASE(read_goes_on_and_accum_and_reset_start_over)
{
    init_library();

    const int set = warmed(SET_OF(FAULTS));
    long long total = 1000000;

    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_exact_faults(read_first(set), 500);
    touch_pages(600);
    assert_exact_faults(read_first(set), 1100);
    assert_ok(PAPI_accum(set, &total));
    assert_exact_faults(total, 1001100);
    touch_pages(700);
    assert_ok(PAPI_accum(set, &total));
    assert_exact_faults(total, 1001800);
    touch_pages(800);
    assert_ok(PAPI_reset(set));
    touch_pages(900);
    assert_exact_faults(stop_first(set), 900);
}

CASE(a_stopped_set_keeps_its_values_until_they_are_cleared)
{
    init_library();

    const int set = warmed(SET_OF(FAULTS));
    long long total = 0;

    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_ok(PAPI_stop(set, NULL));

    const long long final = read_first(set);

    assert_exact_faults(final, 500);
    touch_pages(500);
    assert_reads(set, final);
    assert_ok(PAPI_accum(set, &total));
    assert_equal(total, final);
    assert_reads(set, 0);
    assert_ok(PAPI_start(set));
    touch_pages(5);
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(PAPI_reset(set));
    assert_reads(set, 0);
}

CASE(the_task_clock_agrees_with_the_threads_time)
{
    const long long duration = 20000000;
    long long cycles;
    long long value;

    init_library();

    const int set = SET_OF(TASK_CLOCK);
    const long long began = PAPI_get_real_nsec();

    assert_ok(PAPI_start(set));
    spin(duration);

    const long long before = PAPI_get_real_cyc();

    assert_ok(PAPI_read_ts(set, &value, &cycles));
    assert_between(cycles, before, PAPI_get_real_cyc());
    /* In a VM the task clock also counts time that the host took away. */
    assert_between(value, duration * 9 / 10, (PAPI_get_real_nsec() - began) * 11 / 10);
}

CASE(the_others_count_on_after_any_event_is_removed)
{
    static const char *const names[] = {FAULTS, MAJOR_FAULTS, MINOR_FAULTS};

    init_library();
    for (size_t removed = 0; removed < COUNT_OF(names); removed++) {
        const int set = warmed(SET_OF(names[0], names[1], names[2]));
        long long values[3] = {-1, -1, -1};
        const long long *value = values;

        assert_ok(PAPI_remove_named_event(set, names[removed]));
        assert_ok(PAPI_start(set));
        touch_pages(500);
        assert_ok(PAPI_stop(set, values));
        for (size_t i = 0; i < COUNT_OF(names); i++)
            if (i != removed)
                assert_faults(*value++, i == 1 ? 0 : 500);
        assert_equal(values[2], -1);
    }
}

CASE(an_event_added_after_a_run_counts)
{
    long long values[2];

    init_library();

    const int set = ADD(warmed(SET_OF(TASK_CLOCK)), FAULTS);

    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_ok(PAPI_stop(set, values));
    assert_true(values[0] > 0);
    assert_faults(values[1], 500);
}

CASE(two_sets_of_one_thread_count_at_once)
{
    init_library();

    const int outer = warmed(SET_OF(FAULTS));
    const int inner = warmed(SET_OF(FAULTS));

    assert_ok(PAPI_start(outer));
    touch_pages(500);
    assert_ok(PAPI_start(inner));
    touch_pages(600);
    assert_faults(stop_first(inner), 600);
    touch_pages(700);
    assert_faults(stop_first(outer), 1800);
}

CASE(one_set_mixes_components)
{
    long long values[2];

    init_library();

    const int set = SET_OF("io:::syscw", FAULTS);
    const int null = open("/dev/null", O_WRONLY);

    assert_true(PAPI_get_event_component(code_of("io:::syscw")) > 0);
    assert_ok(PAPI_start(set));
    touch_pages(500);
    for (int i = 0; i < 7; i++)
        assert_equal(write(null, "", 1), 1);
    assert_ok(PAPI_stop(set, values));
    close(null);
    assert_equal(values[0], 7);
    assert_faults(values[1], 500);
}

CASE(a_component_that_needs_no_counters_offers_a_whole_set_of_them)
{
    assert_ok(PAPI_disable_component_by_name("net"));
    init_library();

    const int io = PAPI_get_component_index("io");

    assert_equal(PAPI_num_cmp_hwctrs(io), 384);
    assert_equal(PAPI_get_component_info(io)->num_cntrs, 384);
    assert_equal(PAPI_num_cmp_hwctrs(PAPI_get_component_index("sysdetect")), 0);
    assert_equal(PAPI_num_cmp_hwctrs(PAPI_get_component_index("net")), 0);
}

CASE(multiplexed_software_events_are_measured_in_full)
{
    long long values[3];
    PAPIX_quality_t quality[3];

    init_library();
    assert_ok(PAPI_multiplex_init());

    const int set = SET_OF(FAULTS, TASK_CLOCK);

    assert_ok(PAPI_set_multiplex(set));
    assert_code(PAPI_set_multiplex(set), PAPI_EINVAL);
    assert_equal(PAPI_get_multiplex(set), 1);
    assert_ok(PAPI_start(warmed(ADD(set, MINOR_FAULTS))));
    touch_pages(500);
    assert_ok(PAPI_stop(set, NULL));
    assert_ok(PAPIX_read(set, values, quality));
    assert_exact_faults(values[0], 500);
    assert_exact_faults(values[2], 500);
    for (size_t i = 0; i < COUNT_OF(quality); i++) {
        assert_equal(quality[i].status, PAPIX_MEASURED);
        assert_near(quality[i].share, 1, 0);
    }
}

CASE(context_switches_count_in_the_default_domain)
{
    if (!kernel_counts_kernel_mode())
        skip();
    init_library();

    const int set = SET_OF(SWITCHES);

    assert_ok(PAPI_start(set));
    for (int i = 0; i < 20; i++)
        usleep(500);
    assert_between(stop_first(set), 10, 1000);
}

static void add_switches_without_privileges(void)
{
    const uid_t nobody = 65534;

    if ((geteuid() == 0 && setuid(nobody) != 0) || !kernel_counts_user_mode() ||
        kernel_counts_kernel_mode())
        _exit(EXIT_SKIPPED);
    init_library();

    const int set = SET_OF(FAULTS);

    assert_refused(PAPI_add_named_event(set, SWITCHES), PAPI_EPERM, "perf_event_paranoid");
    assert_code(PAPI_query_named_event(SWITCHES), PAPI_EPERM);
    assert_code(set_domain(set, PAPI_DOM_USER | PAPI_DOM_KERNEL), PAPI_EINVAL_DOM);
    assert_ok(set_domain(set, PAPI_DOM_ALL));
    assert_ok(PAPI_start(set));
    touch_pages(500);
    assert_faults(stop_first(set), 500);
}

CASE(context_switches_are_refused_where_they_would_read_zero)
{
    in_child(add_switches_without_privileges);
}
