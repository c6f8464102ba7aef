/* Runs the build's programs, and reads their output as a script would. */
#ifndef PAPILLON_PROGRAMS_OUTPUT_H
#define PAPILLON_PROGRAMS_OUTPUT_H

#include <jansson.h>
#include <stdbool.h>

enum { ANY_FAILURE = -1 };

/* `arguments` starts with a program's name: papi_avail, or fake_papi_avail. Fails the test unless
 * it exits with `status`. Returns stdout, which lasts until the next run. */
const char *run_arguments(int status, const char *const *arguments);
#define run(status, ...) run_arguments(status, (const char *const[]){__VA_ARGS__, NULL})

/* Both last until the next run, too. */
const char *latest_stderr(void);
json_t *latest_json(void);

const char *build_folder(void);

/* How many lines of the latest stdout match the extended regular expression. */
int count_lines(const char *pattern);

/* What the first group captures in the first line that matches. */
double captured_number(const char *pattern);

/* The element of `array` whose "name" is that; NULL if there is none. */
json_t *find_named(json_t *array, const char *name);

/* A member that must be there. */
json_t *member(json_t *object, const char *key);

#define assert_line(pattern)                            \
    do {                                                \
        if (count_lines(pattern) == 0)                  \
            fail_test("no line matches %s", (pattern)); \
    } while (0)

#endif
