/* The life of the library and of a set, and what each call answers in each state. */
#include "counting/shared/sets.h"
#include "support/files.h"

#include <limits.h>
#include <unistd.h>

static long long values[4];

static void ignore_overflow(int set, void *address, long long vector, void *context)
{
    (void)set, (void)address, (void)vector, (void)context;
}

#define CALL(name, expression)      \
    static int call_##name(int set) \
    {                               \
        return expression;          \
    }

static unsigned short buckets[4];

CALL(add, PAPI_add_named_event(set, TASK_CLOCK))
CALL(add_member, PAPI_add_named_event(set, FAULTS))
CALL(remove, PAPI_remove_named_event(set, FAULTS))
CALL(remove_other, PAPI_remove_named_event(set, TASK_CLOCK))
CALL(stop, PAPI_stop(set, values))
CALL(read, PAPI_read(set, values))
CALL(read_ts, PAPI_read_ts(set, values, &values[3]))
CALL(read_quality, PAPIX_read(set, values, (PAPIX_quality_t[4]){{0}}))
CALL(accum, PAPI_accum(set, values))
CALL(write, PAPI_write(set, values))
CALL(destroy, PAPI_destroy_eventset(&set))
CALL(assign, PAPI_assign_eventset_component(set, 0))
CALL(domain, set_domain(set, PAPI_DOM_USER))
CALL(inherit, set_inherit(set, PAPI_INHERIT_ALL))
CALL(cpu, attach_to_cpu(set, 0))
CALL(granularity, set_granularity(set, PAPI_GRN_PROC))
CALL(attach, PAPI_attach(set, (unsigned long)getpid()))
CALL(overflow, PAPI_overflow(set, code_of(FAULTS), 1000, 0, ignore_overflow))
CALL(overflow_other, PAPI_overflow(set, code_of(TASK_CLOCK), 1000000, 0, ignore_overflow))
CALL(profil, PAPI_profil(buckets, sizeof buckets, NULL, 2, set, code_of(FAULTS), 1000, 0))
CALL(state, PAPI_state(set, &(int){0}))
CALL(list, PAPI_list_events(set, (int[4]){0}, &(int){4}))

enum situation { UNBOUND, EMPTY, STOPPED, RUNNING, SITUATIONS };

#define ROW(call, ...)  \
    {                   \
#call, call,    \
        {               \
            __VA_ARGS__ \
        }               \
    }

static const struct {
    const char *name;
    int (*call)(int set);
    int answers[SITUATIONS];
} table[] = {
    ROW(call_add, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN),
    ROW(call_add_member, PAPI_OK, PAPI_OK, PAPI_ECNFLCT, PAPI_EISRUN),
    ROW(call_remove, PAPI_EINVAL, PAPI_EINVAL, PAPI_OK, PAPI_EISRUN),
    ROW(call_remove_other, PAPI_EINVAL, PAPI_EINVAL, PAPI_EINVAL, PAPI_EISRUN),
    ROW(PAPI_start, PAPI_ENOCMP, PAPI_EINVAL, PAPI_OK, PAPI_EISRUN),
    ROW(call_stop, PAPI_ENOCMP, PAPI_ENOTRUN, PAPI_ENOTRUN, PAPI_OK),
    ROW(call_read, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK),
    ROW(call_read_ts, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK),
    ROW(call_read_quality, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK),
    ROW(call_accum, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK),
    ROW(PAPI_reset, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK),
    ROW(call_write, PAPI_ENOCMP, PAPI_OK, PAPI_OK, PAPI_OK),
    ROW(PAPI_cleanup_eventset, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN),
    ROW(call_destroy, PAPI_OK, PAPI_OK, PAPI_EINVAL, PAPI_EISRUN),
    ROW(call_assign, PAPI_OK, PAPI_EINVAL, PAPI_EINVAL, PAPI_EINVAL),
    ROW(PAPI_set_multiplex, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN),
    ROW(call_attach, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN),
    ROW(call_domain, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN),
    ROW(call_inherit, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN),
    ROW(call_cpu, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN),
    ROW(call_granularity, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_EISRUN),
    ROW(PAPI_detach, PAPI_EINVAL, PAPI_EINVAL, PAPI_EINVAL, PAPI_EISRUN),
    ROW(call_overflow, PAPI_ENOCMP, PAPI_ENOEVNT, PAPI_OK, PAPI_EISRUN),
    ROW(call_overflow_other, PAPI_ENOCMP, PAPI_ENOEVNT, PAPI_ENOEVNT, PAPI_EISRUN),
    ROW(call_profil, PAPI_ENOCMP, PAPI_ENOEVNT, PAPI_OK, PAPI_EISRUN),
    ROW(PAPI_get_eventset_component, PAPI_ENOCMP, 0, 0, 0),
    ROW(PAPI_num_events, 0, 0, 1, 1),
    ROW(call_state, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_OK),
    ROW(call_list, PAPI_OK, PAPI_OK, PAPI_OK, PAPI_OK),
};

static int set_in(enum situation situation)
{
    const int set = empty_set();

    if (situation == EMPTY)
        assert_ok(PAPI_assign_eventset_component(set, 0));
    if (situation >= STOPPED)
        ADD(set, FAULTS);
    if (situation == RUNNING)
        assert_ok(PAPI_start(set));
    return set;
}

CASE(each_call_answers_as_the_state_table_says)
{
    static const char *const situations[] = {"unbound", "empty", "stopped", "running"};
    int wrong = 0;

    init_library();
    for (size_t i = 0; i < COUNT_OF(table) * SITUATIONS; i++) {
        const size_t row = i / SITUATIONS;
        const enum situation situation = (enum situation)(i % SITUATIONS);
        const int set = set_in(situation);
        const int answer = table[row].call(set);

        if (answer != table[row].answers[situation]) {
            print_error("%s on a set that is %s gave %d, not %d\n", table[row].name,
                        situations[situation], answer, table[row].answers[situation]);
            wrong++;
        }
        if (answer < 0) {
            assert_equal(state_of(set), situation == RUNNING ? PAPI_RUNNING : PAPI_STOPPED);
            assert_equal(PAPI_num_events(set), situation >= STOPPED);
        }
        PAPI_stop(set, NULL);
    }
    assert_equal(wrong, 0);
}

CASE(every_call_refuses_a_bad_handle)
{
    init_library();

    const int stale = SET_OF(FAULTS);
    const int handles[] = {stale, PAPI_NULL, INT_MIN, 77, 1 << 20, INT_MAX};

    drop_set(stale);
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        for (size_t row = 0; row < COUNT_OF(table); row++)
            if (table[row].call(handles[i]) != PAPI_ENOEVST)
                fail_test("%s(%d) is not PAPI_ENOEVST", table[row].name, handles[i]);
        assert_equal(PAPI_get_multiplex(handles[i]), 0);
    }
    assert_refused(PAPI_start(77), PAPI_ENOEVST, "77");
}

static void check_calls_without_init(void)
{
    int number = PAPI_NULL;
    char name[PAPI_MAX_STR_LEN];
    static PAPI_event_info_t info;

    assert_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
    assert_refused(PAPI_create_eventset(&number), PAPI_ENOINIT, "PAPI_library_init");
    assert_code(PAPI_start(0), PAPI_ENOEVST);
    assert_code(call_read(0), PAPI_ENOEVST);
    assert_code(call_stop(0), PAPI_ENOEVST);
    assert_code(PAPI_add_event(0, PAPI_TOT_INS), PAPI_ENOEVST);
    assert_code(call_domain(0), PAPI_ENOINIT);
    assert_code(PAPI_get_opt(PAPI_MAX_HWCTRS, NULL), PAPI_ENOINIT);
    assert_code(call_attach(0), PAPI_ENOINIT);
    assert_code(PAPI_detach(0), PAPI_ENOINIT);
    assert_code(PAPI_get_multiplex(0), 0);
    assert_code(PAPI_event_name_to_code(FAULTS, &number), PAPI_ENOINIT);
    assert_code(PAPI_query_named_event(FAULTS), PAPI_ENOINIT);
    assert_code(PAPI_query_event(PAPI_TOT_INS), PAPI_ENOINIT);
    assert_code(PAPI_event_code_to_name(PAPI_NATIVE_MASK, name), PAPI_ENOINIT);
    assert_code(PAPI_get_event_info(PAPI_TOT_INS, &info), PAPI_ENOINIT);
    assert_code(PAPI_enum_event(&(int){PAPI_NATIVE_MASK}, PAPI_ENUM_FIRST), PAPI_ENOINIT);
    assert_code(PAPI_register_thread(), PAPI_ENOINIT);
    assert_code(PAPI_get_opt(PAPI_LIB_VERSION, NULL), PAPI_VERSION);
    assert_non_null(PAPI_strerror(PAPI_ENOINIT));
    assert_true(PAPI_get_virt_cyc() >= 0);
    PAPI_shutdown();
}

CASE(calls_before_init_and_after_shutdown_give_errors)
{
    check_calls_without_init();
    init_library();
    assert_ok(PAPI_start(SET_OF(FAULTS)));
    PAPI_shutdown();
    check_calls_without_init();
}

CASE(init_takes_its_own_version_and_may_be_repeated)
{
    assert_code(PAPI_library_init(PAPI_VERSION_NUMBER(5, 0, 0, 0)), PAPI_EINVAL);
    assert_code(PAPI_library_init(PAPI_VER_CURRENT + 1), PAPI_EINVAL);
    assert_equal(PAPI_is_initialized(), PAPI_NOT_INITED);
    init_library();

    const int set = SET_OF(FAULTS);

    init_library();
    assert_equal(PAPI_is_initialized(), PAPI_LOW_LEVEL_INITED);
    assert_equal(PAPI_num_events(set), 1);
}

CASE(shutdown_closes_running_sets)
{
    const size_t descriptors = count_open_descriptors();

    init_library();
    assert_ok(PAPI_start(SET_OF(FAULTS, TASK_CLOCK)));
    assert_true(count_open_descriptors() > descriptors);
    PAPI_shutdown();
    assert_equal(count_open_descriptors(), descriptors);
    init_library();
    assert_code(PAPI_num_events(0), PAPI_ENOEVST);
}

CASE(a_new_set_takes_the_lowest_free_handle)
{
    int set = 1;

    init_library();
    for (int handle = 0; handle < 5; handle++)
        assert_equal(empty_set(), handle);
    assert_code(PAPI_create_eventset(&set), PAPI_EINVAL);
    drop_set(3);
    assert_ok(PAPI_destroy_eventset(&set));
    assert_equal(set, PAPI_NULL);
    assert_equal(empty_set(), 1);
    assert_equal(empty_set(), 3);
    assert_equal(empty_set(), 5);
}

CASE(null_pointers_give_errors)
{
    init_library();

    const int set = SET_OF(FAULTS);
    const int code = code_of(FAULTS);
    int number = 1;

    assert_code(PAPI_create_eventset(NULL), PAPI_EINVAL);
    assert_code(PAPI_destroy_eventset(NULL), PAPI_EINVAL);
    assert_code(PAPI_add_named_event(set, NULL), PAPI_EINVAL);
    assert_code(PAPI_remove_named_event(set, NULL), PAPI_EINVAL);
    assert_code(PAPI_add_events(set, NULL, 1), PAPI_EINVAL);
    assert_code(PAPI_remove_events(set, NULL, 1), PAPI_EINVAL);
    assert_code(PAPI_list_events(set, NULL, &number), PAPI_EINVAL);
    assert_code(PAPI_list_events(set, &number, NULL), PAPI_EINVAL);
    assert_code(PAPI_state(set, NULL), PAPI_EINVAL);
    assert_code(PAPI_event_name_to_code(NULL, &number), PAPI_EINVAL);
    assert_code(PAPI_event_name_to_code(FAULTS, NULL), PAPI_EINVAL);
    assert_code(PAPI_event_code_to_name(code, NULL), PAPI_EINVAL);
    assert_code(PAPI_get_event_info(code, NULL), PAPI_EINVAL);
    assert_code(PAPI_query_named_event(NULL), PAPI_EINVAL);
    assert_code(PAPI_enum_event(NULL, PAPI_ENUM_FIRST), PAPI_EINVAL);
    assert_code(PAPI_enum_cmp_event(NULL, PAPI_ENUM_FIRST, 0), PAPI_EINVAL);
    assert_code(PAPI_set_opt(PAPI_DOMAIN, NULL), PAPI_EINVAL);
    assert_code(PAPI_get_opt(PAPI_DOMAIN, NULL), PAPI_EINVAL);
    assert_code(PAPI_sprofil(NULL, 1, set, code, 100, 0), PAPI_EINVAL);
    assert_code(PAPI_profil(NULL, 64, NULL, 65536, set, code, 100, 0), PAPI_EINVAL);
    assert_code(PAPI_get_overflow_event_index(set, 1, NULL, &number), PAPI_EINVAL);
    assert_code(PAPI_get_overflow_event_index(set, 1, &number, NULL), PAPI_EINVAL);
    assert_code(PAPI_thread_init(NULL), PAPI_EINVAL);
    assert_code(PAPI_list_threads(NULL, NULL), PAPI_EINVAL);
    assert_code(PAPI_get_thr_specific(PAPI_USR1_TLS, NULL), PAPI_EINVAL);
    assert_ok(PAPI_start(set));
    assert_code(PAPI_read(set, NULL), PAPI_EINVAL);
    assert_code(PAPI_read_ts(set, NULL, values), PAPI_EINVAL);
    assert_code(PAPI_read_ts(set, values, NULL), PAPI_EINVAL);
    assert_code(PAPIX_read(set, values, NULL), PAPI_EINVAL);
    assert_code(PAPIX_read(set, NULL, &(PAPIX_quality_t){0}), PAPI_EINVAL);
    assert_code(PAPI_accum(set, NULL), PAPI_EINVAL);
    assert_code(PAPI_write(set, NULL), PAPI_EINVAL);
    assert_ok(PAPI_stop(set, NULL));
}

CASE(lists_of_events_stop_at_the_first_failure)
{
    init_library();

    const int set = empty_set();
    int codes[] = {code_of(FAULTS), code_of(TASK_CLOCK), 0, code_of(MINOR_FAULTS)};

    assert_code(PAPI_add_events(set, codes, 0), PAPI_EINVAL);
    assert_code(PAPI_add_events(set, codes, -1), PAPI_EINVAL);
    assert_code(PAPI_add_events(set, codes + 2, 2), PAPI_EINVAL);
    assert_code(PAPI_add_events(set, codes, 4), 2);
    assert_equal(PAPI_num_events(set), 2);
    assert_code(PAPI_remove_events(set, codes + 1, 3), 1);
    assert_ok(PAPI_add_events(set, codes + 3, 1));
    assert_code(PAPI_remove_events(set, codes + 1, 1), PAPI_EINVAL);
    assert_ok(PAPI_remove_events(set, codes, 1));
    assert_equal(PAPI_num_events(set), 1);
}

CASE(events_are_listed_in_order_and_within_the_room)
{
    init_library();

    const int set = SET_OF(TASK_CLOCK, FAULTS, MINOR_FAULTS);
    int codes[4] = {0};
    int count = 0;

    assert_ok(PAPI_list_events(set, NULL, &count));
    assert_equal(count, 3);
    count = 2;
    assert_ok(PAPI_list_events(set, codes, &count));
    assert_equal(count, 2);
    assert_equal(codes[2], 0);
    assert_ok(PAPI_remove_named_event(set, FAULTS));
    count = 4;
    assert_ok(PAPI_list_events(set, codes, &count));
    assert_equal(count, 2);
    assert_equal(codes[0], code_of(TASK_CLOCK));
    assert_equal(codes[1], code_of(MINOR_FAULTS));
    assert_code(PAPI_list_events(set, codes, &(int){-1}), PAPI_EINVAL);
}

CASE(cleanup_drops_the_events_the_component_and_the_options)
{
    init_library();

    const int set = ADD(multiplexed_set(), FAULTS);

    assert_ok(call_attach(set));
    assert_equal(state_of(set), PAPI_STOPPED | PAPI_MULTIPLEXING | PAPI_ATTACHED);
    assert_ok(PAPI_cleanup_eventset(set));
    assert_equal(state_of(set), PAPI_STOPPED);
    assert_equal(PAPI_get_multiplex(set), 0);
    assert_code(PAPI_get_eventset_component(set), PAPI_ENOCMP);
    assert_ok(call_profil(ADD(set, FAULTS)));
    assert_ok(PAPI_cleanup_eventset(set));
    assert_equal(state_of(set), PAPI_STOPPED);
}
