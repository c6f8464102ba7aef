/* cmocka, and what most tests add to it. */
#ifndef PAPILLON_SUPPORT_TESTING_H
#define PAPILLON_SUPPORT_TESTING_H

/* cmocka.h needs these first. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The exit status of a test program that can't run on this machine. */
enum { EXIT_SKIPPED = 77 };

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define IS_SANITIZED 1
#endif
#endif
#ifndef IS_SANITIZED
#define IS_SANITIZED 0
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Starts a test case: `TEST(name) { ... }`. */
#define TEST(name) static void name(void **state __attribute__((unused)))

/* Like fail_msg, but compilers and analysers know that it doesn't return. */
#define fail_test(...)                      \
    do {                                    \
        print_error("ERROR: " __VA_ARGS__); \
        print_error("\n");                  \
        fail();                             \
        abort();                            \
    } while (0)

#define assert_contains(text, part)                                          \
    do {                                                                     \
        const char *const text_ = (text);                                    \
        const char *const part_ = (part);                                    \
        if (!text_ || !strstr(text_, part_))                                 \
            fail_test("\"%s\" lacks \"%s\"", text_ ? text_ : "NULL", part_); \
    } while (0)

/* Signed and in decimal, unlike assert_int_equal and assert_in_range. */
#define assert_between(value, low, high)                                               \
    do {                                                                               \
        const long long value_ = (long long)(value);                                   \
        const long long low_ = (long long)(low);                                       \
        const long long high_ = (long long)(high);                                     \
        if (value_ < low_ || value_ > high_)                                           \
            fail_test("%s is %lld, not in [%lld, %lld]", #value, value_, low_, high_); \
    } while (0)

#define assert_equal(value, expected)                                     \
    do {                                                                  \
        const long long value_ = (long long)(value);                      \
        const long long expected_ = (long long)(expected);                \
        if (value_ != expected_)                                          \
            fail_test("%s is %lld, not %lld", #value, value_, expected_); \
    } while (0)

/* `tolerance` is a share of `expected`: 0.01 is 1%. */
#define assert_near(value, expected, tolerance)                                                   \
    do {                                                                                          \
        const double value_ = (double)(value);                                                    \
        const double expected_ = (double)(expected);                                              \
        if (!(fabs(value_ - expected_) <= fabs(expected_) * (tolerance)))                         \
            fail_test("%s is %.10g, not within %g of %.10g", #value, value_, (double)(tolerance), \
                      expected_);                                                                 \
    } while (0)

/* For PAPI calls; the file must include papix.h. A failure shows the library's sentence. */
#define assert_code(call, expected)                                                  \
    do {                                                                             \
        const int code_ = (call);                                                    \
        if (code_ != (expected))                                                     \
            fail_test("%s gave %d, not %s; last error: %s", #call, code_, #expected, \
                      PAPIX_last_error());                                           \
    } while (0)

#define assert_ok(call) assert_code(call, PAPI_OK)

#endif
