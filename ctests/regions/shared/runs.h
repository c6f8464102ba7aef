/* Tests that run whole programs, since a region report is written at exit.
 *
 *     SCENARIO(two_regions) { ...PAPI_hl calls... }
 *     RUN_CASE(both_are_reported)
 *     {
 *         expect(0, "PAPI_EVENTS=perf::PAGE-FAULTS play two_regions");
 *         load_report("");
 *         assert_equal(field("outer/inner", "visits"), 1);
 *     }
 *
 * Each case starts in an empty directory. */
#ifndef PAPILLON_REGIONS_TEST_RUNS_H
#define PAPILLON_REGIONS_TEST_RUNS_H

#include "counting/shared/cases.h"
#include "support/child.h"

#include <jansson.h>
#include <papi.h>
#include <papix.h>
#include <stdbool.h>

void scenario_add(const char *name, void (*body)(void));
void enter_empty_directory(void);

/* `play NAME [NUMBER]` runs it as a program. */
#define SCENARIO(name)                                             \
    static void name(void);                                        \
    __attribute__((constructor)) static void add_play_##name(void) \
    {                                                              \
        scenario_add(#name, name);                                 \
    }                                                              \
    static void name(void)

extern long scenario_number;

#define RUN_CASE(name)             \
    static void name##_body(void); \
    CASE(name)                     \
    {                              \
        enter_empty_directory();   \
        name##_body();             \
    }                              \
    static void name##_body(void)

#define begin(name) assert_ok(PAPI_hl_region_begin(name))
#define end(name) assert_ok(PAPI_hl_region_end(name))

/* Runs a shell command that must give that status. The project's programs are in its PATH. */
void expect(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));
extern struct program_result last;

/* Skips the case if there is no such program. */
void need_program(const char *name);

size_t occurrences(const char *text, const char *part);
#define assert_lacks(text, part) assert_equal(occurrences(text, part), 0)

/* These keep a document until the next case. */
json_t *parsed(const char *text);
json_t *parsed_file(const char *path);

/* `path` is member names and array indices, with slashes between. NULL if there is none. */
json_t *json_at(json_t *document, const char *path);
/* Of a number, a Boolean or a number in quotes; NAN if there is none. */
double number_at(json_t *document, const char *path);
const char *text_at(json_t *document, const char *path);

/* What the rest looks at: the output of `papi_report --json`. */
extern json_t *report;
void load_report(const char *arguments);

json_t *region_at(const char *path);
double field(const char *region, const char *name);
/* `quantity` is "time", an event or a metric; NULL or NAN if the report lacks it. */
json_t *figure_at(const char *region, const char *quantity);
double figure(const char *region, const char *quantity, const char *part);
#define total(region, quantity) figure(region, quantity, "total")
#define assert_status(region, quantity, status) \
    assert_string_equal(text_at(figure_at(region, quantity), "status"), status)
bool has_note(const char *part);

/* For a scenario: one visit, with that many page faults. */
void region_of_faults(const char *name, size_t pages);

/* Runs the command with page faults as its event, and loads its report. */
void count_faults_of(const char *command);

#endif
