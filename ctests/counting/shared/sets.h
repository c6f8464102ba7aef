/* Short forms of the public API's calls. Those that return no code fail the test if they fail. */
#ifndef PAPILLON_COUNTING_SETS_H
#define PAPILLON_COUNTING_SETS_H

#include "counting/shared/cases.h"

#include <papix.h>
#include <stdbool.h>

enum { MOST_EVENTS = 384 };

#define FAULTS "perf::PAGE-FAULTS"
#define MINOR_FAULTS "perf::MINOR-FAULTS"
#define MAJOR_FAULTS "perf::MAJOR-FAULTS"
#define TASK_CLOCK "perf::TASK-CLOCK"
#define SWITCHES "perf::CONTEXT-SWITCHES"

void init_library(void);
int code_of(const char *name);
int state_of(int set);

int empty_set(void);
int multiplexed_set(void);
int add_all(int set, const char *const *names); /* Up to a NULL; returns the set. */
#define ADD(set, ...) add_all((set), (const char *const[]){__VA_ARGS__, NULL})
#define SET_OF(...) ADD(empty_set(), __VA_ARGS__)

/* Adds the raw events `first`, `first` + 1..., and returns the set. */
int add_raw_events(int set, unsigned first, unsigned count);

/* Cleans up and destroys. */
void drop_set(int set);

/* The first value. */
long long read_first(int set);
long long stop_first(int set);

int set_domain(int set, int domain);
int set_granularity(int set, int granularity);
int set_inherit(int set, int inherit);
int attach_to_cpu(int set, unsigned cpu);

/* Reads the set, which must have exactly these values. */
#define assert_reads(set, ...)                                      \
    do {                                                            \
        const long long wanted_[] = {__VA_ARGS__};                  \
        long long read_[COUNT_OF(wanted_)];                         \
                                                                    \
        assert_equal(PAPI_num_events(set), COUNT_OF(wanted_));      \
        assert_ok(PAPI_read((set), read_));                         \
        for (size_t index_ = 0; index_ < COUNT_OF(read_); index_++) \
            assert_equal(read_[index_], wanted_[index_]);           \
    } while (0)

/* The call must give that code, and leave a sentence with each of these parts. */
#define assert_refused(call, code, ...)                              \
    do {                                                             \
        const char *const parts_[] = {__VA_ARGS__};                  \
                                                                     \
        assert_code(call, code);                                     \
        for (size_t index_ = 0; index_ < COUNT_OF(parts_); index_++) \
            assert_contains(PAPIX_last_error(), parts_[index_]);     \
    } while (0)

/* PAPI_query_event must agree with adding and starting on every preset, and PAPI_PRESET_ENUM_AVAIL
 * must list just those. Returns how many there are. */
int check_that_listed_means_countable(void);

#endif
