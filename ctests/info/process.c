/* What the shared library says of the real machine, this process and its clocks. */
#include "support/child.h"
#include "support/testing.h"

#include <dlfcn.h>
#include <limits.h>
#include <papix.h>
#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_MS = 1000000 };

static int topologies_loaded;
static int in_data = 1;
static int in_bss;

struct hwloc_topology;
int hwloc_topology_load(struct hwloc_topology *topology);

/* Stands between the library and hwloc. */
int hwloc_topology_load(struct hwloc_topology *topology)
{
    int (*load)(struct hwloc_topology *);

    *(void **)&load = dlsym(RTLD_NEXT, "hwloc_topology_load");
    topologies_loaded++;
    return load(topology);
}

static long long now_ns(clockid_t clock)
{
    struct timespec now;

    assert_equal(clock_gettime(clock, &now), 0);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static void *work_20_ms(void *unused)
{
    for (const long long end = now_ns(CLOCK_THREAD_CPUTIME_ID) + 20 * NS_PER_MS;
         now_ns(CLOCK_THREAD_CPUTIME_ID) < end;)
        continue;
    return unused;
}

static void count_and_then_ask_for_hardware(void)
{
    int set = PAPI_NULL;
    long long value;

    assert_code(PAPI_library_init(PAPI_VER_CURRENT), PAPI_VER_CURRENT);
    assert_ok(PAPI_create_eventset(&set));
    if (PAPI_add_event(set, PAPI_TOT_INS) == PAPI_OK ||
        PAPI_add_named_event(set, "perf::TASK-CLOCK") == PAPI_OK) {
        assert_ok(PAPI_start(set));
        assert_ok(PAPI_stop(set, &value));
    }
    assert_true(PAPI_get_virt_cyc() > 0);
    assert_true(PAPI_get_opt(PAPI_CLOCKRATE, NULL) > 0);
    assert_equal(topologies_loaded, 0);
    assert_non_null(PAPI_get_hardware_info());
    assert_non_null(PAPI_get_hardware_info());
    assert_equal(topologies_loaded, 1);
}

/* First, while nothing is cached. */
TEST(hwloc_is_asked_once_and_only_for_hardware_info)
{
    in_child(count_and_then_ask_for_hardware);
}

TEST(real_timers_follow_the_date_before_init)
{
    const long long before = now_ns(CLOCK_REALTIME);
    const long long nanoseconds = PAPI_get_real_nsec();
    const long long microseconds = PAPI_get_real_usec();
    const long long after = now_ns(CLOCK_REALTIME);

    assert_between(nanoseconds, before, after);
    assert_between(microseconds, before / 1000, after / 1000);
}

TEST(virtual_timers_follow_the_thread_before_init)
{
    pthread_t other;

    assert_equal(pthread_create(&other, NULL, work_20_ms, NULL), 0);
    assert_equal(pthread_join(other, NULL), 0);

    const long long before = now_ns(CLOCK_THREAD_CPUTIME_ID);
    const long long nanoseconds = PAPI_get_virt_nsec();
    const long long microseconds = PAPI_get_virt_usec();
    const long long cycles = PAPI_get_virt_cyc();
    const long long after = now_ns(CLOCK_THREAD_CPUTIME_ID);
    const int mhz = PAPI_get_hardware_info()->cpu_max_mhz;

    assert_between(nanoseconds, before, after);
    assert_between(microseconds, before / 1000, after / 1000);
    assert_between(cycles, before * mhz / 1000, after * mhz / 1000);
}

TEST(real_cycles_go_on_during_sleep)
{
    const long long before = PAPI_get_real_cyc();

    usleep(10000);
    /* No such clock is slower than 1 MHz. */
    assert_true(PAPI_get_real_cyc() - before >= 10000);
}

TEST(hardware_info_agrees_with_libc_and_leaves_the_affinity)
{
    cpu_set_t before;
    cpu_set_t after;

    assert_equal(sched_getaffinity(0, sizeof before, &before), 0);

    const PAPI_hw_info_t *info = PAPI_get_hardware_info();

    assert_non_null(info);
    assert_equal(info->totalcpus, sysconf(_SC_NPROCESSORS_ONLN));
    assert_true(info->sockets * info->cores * info->threads >= info->totalcpus);
    assert_true(info->vendor_string[0] && info->model_string[0]);
    assert_between(info->cpu_min_mhz, 1, info->cpu_max_mhz);
    assert_equal(sched_getaffinity(0, sizeof after, &after), 0);
    assert_true(CPU_EQUAL(&before, &after));
}

#define assert_inside(address, start, end) \
    assert_between((uintptr_t)(address), (uintptr_t)(start), (uintptr_t)(end)-1)

TEST(the_executables_segments_hold_its_code_and_variables)
{
    const PAPI_exe_info_t *info = PAPI_get_executable_info();
    char path[PATH_MAX];

    assert_non_null(info);
    assert_string_equal(info->fullname, realpath("/proc/self/exe", path));
    assert_string_equal(info->address_info.name, "test_info_process");
    assert_inside(now_ns, info->address_info.text_start, info->address_info.text_end);
    assert_inside(&in_data, info->address_info.data_start, info->address_info.data_end);
    assert_inside(&in_bss, info->address_info.bss_start, info->address_info.bss_end);
}

static const PAPI_address_map_t *find_library(const PAPI_shlib_info_t *info, const char *name)
{
    assert_non_null(info);
    for (int i = 0; i < info->count; i++) {
        if (strstr(info->map[i].name, name))
            return &info->map[i];
    }
    return NULL;
}

TEST(the_list_of_libraries_follows_dlopen_and_an_older_list_stays_valid)
{
    const PAPI_shlib_info_t *before = PAPI_get_shared_lib_info();
    const PAPI_address_map_t *own = find_library(before, "/libpapi.so");

    assert_non_null(own);
    assert_inside(dlsym(RTLD_NEXT, "PAPI_start"), own->text_start, own->text_end);
    assert_ptr_equal(PAPI_get_shared_lib_info(), before);
    assert_null(find_library(before, "/libBrokenLocale"));

    void *library = dlopen("libBrokenLocale.so.1", RTLD_NOW);

    assert_non_null(library);
    assert_non_null(find_library(PAPI_get_shared_lib_info(), "/libBrokenLocale"));
    assert_ptr_equal(find_library(before, "/libpapi.so"), own);
    dlclose(library);
}

TEST(memory_info_shows_pages_as_they_are_mapped_and_touched)
{
    enum { KIB = 16384, SLACK_KIB = 4096 }; /* The kernel sums resident pages lazily. */
    PAPI_dmem_info_t before;
    PAPI_dmem_info_t after;

    assert_code(PAPI_get_dmem_info(NULL), PAPI_EINVAL);
    assert_ok(PAPI_get_dmem_info(&before));

    void *pages = mmap(NULL, KIB * 1024, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);

    assert_ptr_not_equal(pages, MAP_FAILED);
    assert_ok(PAPI_get_dmem_info(&after));
    munmap(pages, KIB * 1024);
    assert_between(after.size - before.size, KIB, KIB + SLACK_KIB);
    assert_between(after.heap - before.heap, KIB, KIB + SLACK_KIB);
    assert_between(after.resident - before.resident, KIB - SLACK_KIB, KIB + SLACK_KIB);
    assert_true(after.peak >= after.size && after.high_water_mark >= after.resident);
    assert_true(after.text > 0 && after.library > 0 && after.stack > 0 && after.shared > 0);
    assert_equal(after.pagesize, sysconf(_SC_PAGESIZE));
}

TEST(each_return_code_has_its_own_text_before_init)
{
    for (int code = 0; code > -PAPI_NUM_ERRORS; code--) {
        assert_non_null(PAPI_strerror(code));
        for (int other = 0; other > code; other--)
            assert_string_not_equal(PAPI_strerror(code), PAPI_strerror(other));
    }
    assert_null(PAPI_strerror(1));
    assert_null(PAPI_strerror(-PAPI_NUM_ERRORS));
    assert_null(PAPI_strerror(INT_MIN));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hwloc_is_asked_once_and_only_for_hardware_info),
        cmocka_unit_test(real_timers_follow_the_date_before_init),
        cmocka_unit_test(virtual_timers_follow_the_thread_before_init),
        cmocka_unit_test(real_cycles_go_on_during_sleep),
        cmocka_unit_test(hardware_info_agrees_with_libc_and_leaves_the_affinity),
        cmocka_unit_test(the_executables_segments_hold_its_code_and_variables),
        cmocka_unit_test(the_list_of_libraries_follows_dlopen_and_an_older_list_stays_valid),
        cmocka_unit_test(memory_info_shows_pages_as_they_are_mapped_and_touched),
        cmocka_unit_test(each_return_code_has_its_own_text_before_init),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
