/* Event sets by name, for tests that go through the public calls. */
#ifndef PAPILLON_COMPONENTS_SETS_H
#define PAPILLON_COMPONENTS_SETS_H

#include "support/testing.h"

#include <papix.h>
#include <stdbool.h>

enum { MAX_VALUES = 16 };

/* Each of these initialises the library if need be. */
#define set_of(...) set_of_list((const char *const[]){__VA_ARGS__, NULL})
int set_of_list(const char *const *names);
#define started_set(...) started(set_of(__VA_ARGS__))
int started(int set);

/* Adding the event fails with that code, and a sentence that has `part` in it. */
void assert_refused(const char *name, int code, const char *part);

/* The component is listed as disabled, for a reason that has `part` in it. */
void assert_disabled(const char *component, const char *part);

void assert_unit(const char *name, const char *unit, int data_type);

/* The names of the component's events, each followed by a newline. The caller frees them. */
char *names_in(const char *component);

/* Reads the set, whose values must be these. */
#define assert_values(set, ...)                                \
    do {                                                       \
        const long long wanted_[] = {__VA_ARGS__};             \
        long long values_[MAX_VALUES];                         \
        assert_equal(PAPI_num_events(set), COUNT_OF(wanted_)); \
        assert_ok(PAPI_read((set), values_));                  \
        for (size_t i_ = 0; i_ < COUNT_OF(wanted_); i_++)      \
            assert_equal(values_[i_], wanted_[i_]);            \
    } while (0)

void assert_read_fails(int set, const char *part);

static inline double as_double(long long value)
{
    double real;

    memcpy(&real, &value, sizeof real);
    return real;
}

/* A test case after which the library is shut down. */
#define CASE(name) cmocka_unit_test_teardown(name, shut_down)
int shut_down(void **state);

#endif
