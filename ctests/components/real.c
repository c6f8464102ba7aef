/* io, net, stealtime, CPU-wide perf events and libsde on the running kernel, with known amounts. */
#include "sets.h"

#include "os/clock.h"
#include "support/child.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sched.h>
#include <sde_lib.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

static void require_file(const char *path)
{
    if (access(path, R_OK) != 0)
        skip();
}

static void move_bytes(size_t reads, size_t writes)
{
    char block[1000];
    const int zeroes = open("/dev/zero", O_RDWR);

    for (size_t i = 0; i < reads; i++)
        assert_equal(read(zeroes, block, sizeof block), sizeof block);
    for (size_t i = 0; i < writes; i++)
        assert_equal(write(zeroes, block, 300), 300);
    close(zeroes);
}

TEST(io_counts_the_programs_calls_and_not_its_own)
{
    require_file("/proc/self/io");

    const int set = started_set("io:::rchar", "io:::syscr", "io:::wchar", "io:::syscw");

    for (int i = 0; i < 3; i++)
        assert_values(set, 0, 0, 0, 0);
    move_bytes(7, 5);
    assert_values(set, 7000, 7, 1500, 5);
}

static void move_bytes_when_continued(void)
{
    raise(SIGSTOP);
    move_bytes(2, 3);
    raise(SIGSTOP);
}

TEST(io_follows_an_attached_process_until_it_is_gone)
{
    require_file("/proc/self/io");

    const pid_t child = child_start(move_bytes_when_continued);
    const int set = set_of("io:::rchar", "io:::wchar");

    assert_equal(waitpid(child, NULL, WUNTRACED), child);
    assert_ok(PAPI_attach(set, (unsigned long)child));
    assert_ok(PAPI_start(set));
    move_bytes(50, 50);
    kill(child, SIGCONT);
    assert_equal(waitpid(child, NULL, WUNTRACED), child);
    assert_values(set, 2000, 900);
    kill(child, SIGCONT);
    child_finish(child);
    assert_read_fails(set, "still exists");
}

/* In a network namespace of its own nothing else uses the loopback, so the counts are exact. */
static void send_over_loopback(void)
{
    enum { DATAGRAMS = 20, PAYLOAD = 1000, IP_AND_UDP_HEADERS = 28 };
    const bool is_alone = unshare(CLONE_NEWNET) == 0 || unshare(CLONE_NEWUSER | CLONE_NEWNET) == 0;
    const int self = socket(AF_INET, SOCK_DGRAM, 0);
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    char payload[PAYLOAD] = "";
    long long values[4];

    if (is_alone)
        assert_equal(ioctl(self, SIOCSIFFLAGS, &loopback), 0);
    assert_equal(bind(self, (struct sockaddr *)&address, size), 0);
    assert_equal(getsockname(self, (struct sockaddr *)&address, &size), 0);
    assert_equal(connect(self, (struct sockaddr *)&address, size), 0);

    const int set = started_set("net:::lo:tx:packets", "net:::lo:rx:packets", "net:::lo:tx:bytes",
                                "net:::lo:rx:bytes");

    for (int i = 0; i < DATAGRAMS; i++) {
        assert_equal(send(self, payload, PAYLOAD, 0), PAYLOAD);
        assert_equal(recv(self, payload, PAYLOAD, 0), PAYLOAD);
    }
    assert_ok(PAPI_stop(set, values));
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        const long long sent = DATAGRAMS * (i < 2 ? 1 : PAYLOAD + IP_AND_UDP_HEADERS);

        assert_between(values[i], sent, is_alone ? sent : 100000 * sent);
    }
    PAPI_shutdown();
}

TEST(net_counts_datagrams_on_the_loopback)
{
    in_child(send_over_loopback);
}

static long long stolen_us(void)
{
    char line[256] = "";
    char *word = line + strlen("cpu");
    long long ticks = 0;
    FILE *file = fopen("/proc/stat", "r");

    assert_non_null(fgets(line, sizeof line, file));
    fclose(file);
    for (int column = 1; column <= 8; column++)
        ticks = strtoll(word, &word, 10);
    return ticks * (1000000 / sysconf(_SC_CLK_TCK));
}

TEST(steal_time_lies_between_two_looks_at_the_kernels)
{
    const int set = set_of("stealtime:::TOTAL", "stealtime:::CPU1");
    const long long before_start = stolen_us();
    long long values[2];

    assert_ok(PAPI_start(set));

    const long long after_start = stolen_us();

    usleep(50000);

    const long long before_stop = stolen_us();

    assert_ok(PAPI_stop(set, values));
    assert_between(values[0], before_stop - after_start, stolen_us() - before_start);
}

/* The thread sleeps, so only CPU-wide events see the time pass. */
TEST(the_time_stamp_counter_is_counted_on_every_cpu)
{
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    long long values[2];

    require_file("/sys/bus/event_source/devices/msr/events/tsc");

    const int set = set_of(NULL);
    const int result = PAPI_add_named_event(set, "perf_event_uncore:::msr/tsc/");

    if (result == PAPI_EPERM)
        skip();
    assert_ok(result);
    assert_ok(PAPI_add_named_event(set, "perf_event_uncore:::msr/tsc/:cpu=0"));

    const long long before_start = clock_ticks();

    assert_ok(PAPI_start(set));

    const long long after_start = clock_ticks();

    usleep(50000);

    const long long least = clock_ticks() - after_start;

    assert_ok(PAPI_stop(set, values));

    const long long most = clock_ticks() - before_start;

    assert_between(values[0], cpus * least, cpus * most);
    assert_between(values[1], least, most);
}

/* This program isn't linked with libsde, which comes as a plug-in's would. */
TEST(sde_finds_a_libsde_that_was_loaded_privately)
{
    static long long calls;
    papi_sde_fptr_struct_t sde;

    assert_disabled("sde", "no library in this process");
    PAPI_shutdown();

    void *library = dlopen(LIBSDE, RTLD_NOW | RTLD_LOCAL);

    *(void **)&sde.init = dlsym(library, "papi_sde_init");
    *(void **)&sde.register_counter = dlsym(library, "papi_sde_register_counter");
    sde.register_counter(sde.init("Plugin"), "calls", PAPI_SDE_DELTA, PAPI_SDE_long_long, &calls);

    const int set = started_set("sde:::Plugin::calls");

    dlclose(library);
    calls += 3;
    assert_values(set, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(io_counts_the_programs_calls_and_not_its_own),
        CASE(io_follows_an_attached_process_until_it_is_gone),
        CASE(net_counts_datagrams_on_the_loopback),
        CASE(steal_time_lies_between_two_looks_at_the_kernels),
        CASE(the_time_stamp_counter_is_counted_on_every_cpu),
        CASE(sde_finds_a_libsde_that_was_loaded_privately),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
