/* PAPI_set_opt and PAPI_get_opt. */
#include "counting/shared/sets.h"
#include "counting/shared/work.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <unistd.h>

/* The kernel takes these faults, as it copies to fresh pages. */
static void fault_in_kernel(size_t pages)
{
    const size_t page_size = (size_t)getpagesize();
    const int zeros = open("/dev/zero", O_RDONLY);
    char *memory =
        mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    for (size_t i = 0; i < pages; i++) {
        assert_equal(syscall(SYS_read, zeros, memory, 8), 8);
        madvise(memory, page_size, MADV_DONTNEED);
    }
    munmap(memory, page_size);
    close(zeros);
}

enum { IN_USER_MODE = 500, IN_KERNEL_MODE = 1000 };

static long long faults_of_both_modes(int set)
{
    assert_ok(PAPI_start(set));
    touch_pages(IN_USER_MODE);
    fault_in_kernel(IN_KERNEL_MODE);
    return stop_first(set);
}

CASE(a_domain_takes_effect_on_events_that_are_already_there)
{
    if (!kernel_counts_kernel_mode())
        skip();
    init_library();

    const int set = SET_OF(FAULTS);
    PAPI_option_t option = {.domain.eventset = set};

    assert_faults(faults_of_both_modes(set), IN_USER_MODE);
    assert_ok(set_domain(set, PAPI_DOM_KERNEL));
    assert_faults(faults_of_both_modes(set), IN_KERNEL_MODE);
    assert_ok(PAPI_get_opt(PAPI_DOMAIN, &option));
    assert_equal(option.domain.domain, PAPI_DOM_KERNEL);
    assert_ok(set_domain(set, PAPI_DOM_ALL));
    assert_faults(faults_of_both_modes(set), IN_USER_MODE + IN_KERNEL_MODE);
}

CASE(the_default_domain_is_for_later_sets_and_a_modifier_overrides_it)
{
    if (!kernel_counts_kernel_mode())
        skip();
    init_library();

    const int earlier = SET_OF(FAULTS);

    assert_equal(PAPI_get_opt(PAPI_DEFDOM, NULL), PAPI_DOM_USER);
    assert_ok(PAPI_set_domain(PAPI_DOM_KERNEL));
    assert_equal(PAPI_get_opt(PAPI_DEFDOM, NULL), PAPI_DOM_KERNEL);
    assert_faults(faults_of_both_modes(earlier), IN_USER_MODE);
    assert_faults(faults_of_both_modes(SET_OF(FAULTS)), IN_KERNEL_MODE);
    assert_faults(faults_of_both_modes(SET_OF(FAULTS ":u=1")), IN_USER_MODE);
    assert_ok(PAPI_set_cmp_domain(PAPI_DOM_ALL, 0));
    assert_equal(PAPI_get_cmp_opt(PAPI_DEFDOM, NULL, 0),
                 PAPI_DOM_USER | PAPI_DOM_KERNEL | PAPI_DOM_SUPERVISOR);
    PAPI_shutdown();
    init_library();
    assert_equal(PAPI_get_opt(PAPI_DEFDOM, NULL), PAPI_DOM_USER);
}

CASE(wrong_options_are_refused_and_change_nothing)
{
    PAPI_option_t option = {0};

    init_library();

    const int set = SET_OF(FAULTS);

    assert_code(PAPI_set_opt(999, &option), PAPI_EINVAL);
    assert_code(PAPI_get_opt(999, &option), PAPI_EINVAL);
    assert_code(PAPI_set_domain(0), PAPI_EINVAL);
    assert_code(PAPI_set_domain(PAPI_DOM_OTHER), PAPI_ENOSUPP);
    assert_code(PAPI_set_cmp_domain(PAPI_DOM_USER, 99), PAPI_ENOCMP);
    assert_code(PAPI_set_granularity(PAPI_GRN_PROCG), PAPI_EINVAL);
    assert_code(PAPI_assign_eventset_component(empty_set(), 99), PAPI_ENOCMP);
    assert_code(set_domain(set, PAPI_DOM_OTHER), PAPI_EINVAL_DOM);
    assert_true(set_domain(set, 0) < 0);
    assert_code(set_granularity(set, PAPI_GRN_PROCG), PAPI_EINVAL);
    assert_code(set_inherit(set, 7), PAPI_EINVAL);
    assert_true(attach_to_cpu(set, 100000) < 0);
    assert_contains(PAPIX_last_error(), "100000");
    assert_true(attach_to_cpu(set, UINT32_MAX) < 0);
    assert_true(PAPI_attach(set, (unsigned long)-1) < 0);
    option.addr.eventset = set;
    assert_code(PAPI_set_opt(PAPI_DATA_ADDRESS, &option), PAPI_ENOSUPP);
    assert_code(PAPI_set_opt(PAPI_INSTR_ADDRESS, &option), PAPI_ENOSUPP);
    assert_equal(state_of(set), PAPI_STOPPED);
    assert_faults(faults_of_both_modes(set), IN_USER_MODE);
}

CASE(options_of_a_set_read_back)
{
    init_library();

    const int set = SET_OF(FAULTS);
    const int on_cpu = SET_OF(FAULTS);
    PAPI_option_t option = {.cpu.eventset = set};

    assert_equal(PAPI_get_opt(PAPI_CPU_ATTACH, &option), 0);
    option = (PAPI_option_t){.attach.eventset = set};
    assert_equal(PAPI_get_opt(PAPI_ATTACH, &option), 0);
    option = (PAPI_option_t){.multiplex.eventset = set};
    assert_equal(PAPI_get_opt(PAPI_MULTIPLEX, &option), 0);
    assert_ok(PAPI_set_opt(PAPI_MULTIPLEX, &option));
    assert_equal(PAPI_get_opt(PAPI_MULTIPLEX, &option), 1);

    option = (PAPI_option_t){.granularity.eventset = set};
    assert_ok(PAPI_get_opt(PAPI_GRANUL, &option));
    assert_equal(option.granularity.granularity, PAPI_GRN_THR);

    assert_ok(set_inherit(set, PAPI_INHERIT_ALL));
    option = (PAPI_option_t){.inherit.eventset = set};
    assert_ok(PAPI_get_opt(PAPI_INHERIT, &option));
    assert_equal(option.inherit.inherit, PAPI_INHERIT_ALL);

    assert_ok(PAPI_set_opt(PAPI_ATTACH, &(PAPI_option_t){.attach = {set, (unsigned)getpid()}}));
    option = (PAPI_option_t){.attach.eventset = set};
    assert_equal(PAPI_get_opt(PAPI_ATTACH, &option), 1);
    assert_equal(option.attach.tid, getpid());
    assert_ok(PAPI_set_opt(PAPI_DETACH, &option));
    assert_equal(PAPI_get_opt(PAPI_ATTACH, &option), 0);

    assert_ok(attach_to_cpu(on_cpu, 0));
    option = (PAPI_option_t){.cpu = {on_cpu, 9}};
    assert_equal(PAPI_get_opt(PAPI_CPU_ATTACH, &option), 1);
    assert_equal(option.cpu.cpu_num, 0);
    assert_equal(state_of(on_cpu), PAPI_STOPPED | PAPI_CPU_ATTACHED);
}

CASE(options_describe_the_machine_and_the_program)
{
    PAPI_option_t option;

    init_library();

    const PAPI_hw_info_t *machine = PAPI_get_hardware_info();

    assert_equal(PAPI_get_opt(PAPI_CLOCKRATE, NULL), machine->cpu_max_mhz);
    assert_equal(PAPI_get_opt(PAPI_MAX_CPUS, NULL), machine->ncpu);
    assert_equal(PAPI_get_opt(PAPI_MAX_HWCTRS, NULL), PAPI_num_cmp_hwctrs(0));
    assert_equal(PAPI_get_opt(PAPI_MAX_MPX_CTRS, NULL), MOST_EVENTS);
    assert_equal(PAPI_get_opt(PAPI_DEFGRN, NULL), PAPI_GRN_THR);
    assert_ok(PAPI_get_opt(PAPI_HWINFO, &option));
    assert_ptr_equal(option.hw_info, machine);
    assert_ok(PAPI_get_opt(PAPI_EXEINFO, &option));
    assert_contains(option.exe_info->fullname, "test_counting_host");
    assert_ok(PAPI_get_opt(PAPI_SHLIBINFO, &option));
    assert_true(option.shlib_info->count > 0);
    assert_ok(PAPI_get_cmp_opt(PAPI_COMPONENTINFO, &option, 0));
    assert_string_equal(option.cmp_info->name, "perf_event");
    assert_ok(PAPI_get_opt(PAPI_PRELOAD, &option));
    assert_string_equal(option.preload.lib_preload_env, "LD_PRELOAD");
    assert_string_equal(option.preload.lib_dir_env, "LD_LIBRARY_PATH");
}

CASE(the_timer_and_the_debug_level_read_back)
{
    PAPI_option_t option = {0};

    init_library();
    assert_ok(PAPI_get_opt(PAPI_DEF_ITIMER, &option));
    assert_equal(option.itimer.ns, 10000000);
    option.itimer.ns = 2000000;
    assert_ok(PAPI_set_opt(PAPI_DEF_ITIMER_NS, &option));
    option.itimer.ns = 0;
    assert_ok(PAPI_get_opt(PAPI_DEF_ITIMER_NS, &option));
    assert_equal(option.itimer.ns, 2000000);

    assert_code(PAPI_set_debug(9), PAPI_EINVAL);
    assert_ok(PAPI_set_debug(PAPI_VERB_ESTOP));
    assert_ok(PAPI_get_opt(PAPI_DEBUG, &option));
    assert_equal(option.debug.level, PAPI_VERB_ESTOP);
    assert_code(PAPI_start(77), PAPI_ENOEVST); /* And the program goes on. */
    assert_ok(PAPI_set_debug(PAPI_QUIET));
}
