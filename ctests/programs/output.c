#include "programs/output.h"

#include "support/child.h"
#include "support/testing.h"

#include <limits.h>
#include <regex.h>
#include <stdio.h>

enum { MAX_ARGUMENTS = 16 };

static struct program_result latest;
static json_t *document;

const char *build_folder(void)
{
    return BUILD_FOLDER;
}

const char *run_arguments(int status, const char *const *arguments)
{
    const char *command[MAX_ARGUMENTS + 1] = {0};
    char path[PATH_MAX];

    snprintf(path, sizeof path, BUILD_FOLDER "/%s/%s",
             strncmp(arguments[0], "fake_", 5) == 0 ? "ctests/bin" : "bin", arguments[0]);
    command[0] = path;
    for (size_t i = 1; arguments[i]; i++) {
        assert_true(i < MAX_ARGUMENTS);
        command[i] = arguments[i];
    }
    json_decref(document);
    document = NULL;
    program_result_free(&latest);
    latest = run_program(command);
    if (status == ANY_FAILURE ? latest.status == 0 || latest.status >= 128
                              : latest.status != status)
        fail_test("%s %s ended with %d, not %d: %s", arguments[0], arguments[1] ? arguments[1] : "",
                  latest.status, status, latest.err);
    return latest.out;
}

const char *latest_stderr(void)
{
    return latest.err;
}

json_t *latest_json(void)
{
    json_error_t error;

    if (!document && !(document = json_loads(latest.out, JSON_REJECT_DUPLICATES, &error)))
        fail_test("line %d is not JSON: %s", error.line, error.text);
    return document;
}

static int match_lines(const char *pattern, double *first_capture)
{
    regex_t expression;
    int count = 0;

    assert_equal(regcomp(&expression, pattern, REG_EXTENDED), 0);
    for (const char *start = latest.out; *start;) {
        const size_t length = strcspn(start, "\n");
        char *line = strndup(start, length);
        regmatch_t groups[2];

        assert_non_null(line);
        if (regexec(&expression, line, first_capture ? 2 : 0, groups, 0) == 0 && count++ == 0 &&
            first_capture)
            *first_capture = strtod(line + groups[1].rm_so, NULL);
        free(line);
        start += length + (start[length] == '\n');
    }
    regfree(&expression);
    return count;
}

int count_lines(const char *pattern)
{
    return match_lines(pattern, NULL);
}

double captured_number(const char *pattern)
{
    double number = 0;

    if (match_lines(pattern, &number) == 0)
        fail_test("no line matches %s in:\n%.4000s", pattern, latest.out);
    return number;
}

json_t *member(json_t *object, const char *key)
{
    json_t *value = json_object_get(object, key);

    if (!value)
        fail_test("the JSON lacks \"%s\"", key);
    return value;
}

json_t *find_named(json_t *array, const char *name)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *element = json_array_get(array, i);

        if (strcmp(json_string_value(member(element, "name")), name) == 0)
            return element;
    }
    return NULL;
}
