/* Times reads, and starts with stops, of two software events on the host's kernel.
 *
 *     host_cost LIBPAPI [OTHER_LIBPAPI...]
 *
 * The libraries take turns, each in a fresh process. There batches of PAPI_read alternate with
 * batches of a bare group read of the same events. Figures are medians over all batches. */
#include "bench/measuring.h"

#include <dlfcn.h>
#include <linux/perf_event.h>
#include <papi.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TURNS = 15, BATCHES_PER_TURN = 101, SAMPLES = TURNS * BATCHES_PER_TURN, BATCH = 100 };

/* Nanoseconds for each batch. */
struct samples {
    long long bare_read[SAMPLES];
    long long read[SAMPLES];
    long long start_stop[SAMPLES];
};

static struct {
    int (*get_opt)(int, PAPI_option_t *);
    int (*library_init)(int);
    int (*create_eventset)(int *);
    int (*add_named_event)(int, const char *);
    int (*start)(int);
    int (*stop)(int, long long *);
    int (*read)(int, long long *);
} papi;

static int set = PAPI_NULL;
static int bare_group;
static long long values[2];

static void find(void *library, const char *name, void *function)
{
    void *address = dlsym(library, name);

    if (!address)
        errx(EXIT_FAILURE, "%s", dlerror());
    memcpy(function, &address, sizeof address);
}

#define FIND(library, name) find(library, "PAPI_" #name, &papi.name)

static void build_set(const char *path)
{
    void *library = dlopen(path, RTLD_NOW);

    if (!library)
        errx(EXIT_FAILURE, "%s", dlerror());
    FIND(library, get_opt);
    FIND(library, library_init);
    FIND(library, create_eventset);
    FIND(library, add_named_event);
    FIND(library, start);
    FIND(library, stop);
    FIND(library, read);

    const int version = (int)((unsigned)papi.get_opt(PAPI_LIB_VERSION, NULL) & 0xffff0000);

    check(papi.library_init(version), version, "PAPI_library_init");
    CHECK(papi.create_eventset(&set));
    CHECK(papi.add_named_event(set, "perf::TASK-CLOCK"));
    CHECK(papi.add_named_event(set, "perf::PAGE-FAULTS"));
}

static int open_bare_event(uint64_t config, int leader)
{
    struct perf_event_attr attr = {.size = sizeof attr,
                                   .type = PERF_TYPE_SOFTWARE,
                                   .config = config,
                                   .read_format = PERF_FORMAT_GROUP,
                                   .exclude_kernel = 1,
                                   .exclude_hv = 1};
    const long descriptor = syscall(SYS_perf_event_open, &attr, 0, -1, leader, 0UL);

    if (descriptor < 0)
        err(EXIT_FAILURE, "perf_event_open");
    return (int)descriptor;
}

static void bare_read(void)
{
    uint64_t record[3];

    check((int)read(bare_group, record, sizeof record), sizeof record, "read");
}

static void library_read(void)
{
    CHECK(papi.read(set, values));
}

static void start_stop(void)
{
    CHECK(papi.start(set));
    CHECK(papi.stop(set, values));
}

static long long time_batch(void (*operation)(void))
{
    const long long begin = now(CLOCK_MONOTONIC);

    for (int i = 0; i < BATCH; i++)
        operation();
    return now(CLOCK_MONOTONIC) - begin;
}

static void take_turn(const char *path, struct samples *samples, size_t first)
{
    build_set(path);
    for (size_t i = first; i < first + BATCHES_PER_TURN; i++)
        samples->start_stop[i] = time_batch(start_stop);

    /* Only now, since a second group makes enabling the first dearer. */
    bare_group = open_bare_event(PERF_COUNT_SW_TASK_CLOCK, -1);
    open_bare_event(PERF_COUNT_SW_PAGE_FAULTS, bare_group);
    CHECK(papi.start(set));
    for (size_t i = first; i < first + BATCHES_PER_TURN; i++) {
        samples->bare_read[i] = time_batch(bare_read);
        samples->read[i] = time_batch(library_read);
    }
}

static double per_call(long long *batches)
{
    return (double)median(batches, SAMPLES) / BATCH;
}

int main(int argc, char **argv)
{
    if (argc < 2)
        errx(2, "usage: host_cost LIBPAPI [OTHER_LIBPAPI...]");

    char **paths = argv + 1;
    const size_t count = (size_t)argc - 1;
    struct samples *all =
        mmap(NULL, count * sizeof *all, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    if (all == MAP_FAILED)
        err(EXIT_FAILURE, "mmap");
    for (size_t turn = 0; turn < TURNS * count; turn++) {
        const pid_t child = fork();
        int status;

        if (child == 0) {
            take_turn(paths[turn % count], &all[turn % count], turn / count * BATCHES_PER_TURN);
            _exit(EXIT_SUCCESS);
        }
        if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
            errx(EXIT_FAILURE, "%s could not be measured", paths[turn % count]);
    }
    printf("%12s %12s %8s %14s %8s\n", "bare read", "PAPI_read", "/ bare", "start + stop",
           "/ first");
    for (size_t i = 0; i < count; i++) {
        const double bare = per_call(all[i].bare_read);
        const double reading = per_call(all[i].read);
        const double switching = per_call(all[i].start_stop);

        printf("%9.0f ns %9.0f ns %8.2f %11.0f ns %8.2f  %s\n", bare, reading, reading / bare,
               switching, switching / per_call(all[0].start_stop), paths[i]);
    }
    return EXIT_SUCCESS;
}
