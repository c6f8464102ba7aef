#include "counting/shared/cases.h"

#include <err.h>
#include <fnmatch.h>
#include <papi.h>
#include <stdio.h>

enum { MAX_CASES = 256 };

static struct CMUnitTest cases[MAX_CASES];
static const char *paths[MAX_CASES];
static size_t case_count;

static int shut_down(void **state)
{
    (void)state;
    PAPI_shutdown();
    return 0;
}

void case_add(const char *path, const char *name, CMUnitTestFunction function)
{
    if (case_count == MAX_CASES)
        errx(EXIT_FAILURE, "more than %d cases", MAX_CASES);
    paths[case_count] = path;
    cases[case_count++] =
        (struct CMUnitTest){.name = name, .test_func = function, .teardown_func = shut_down};
}

int cases_run(int argc, char **argv)
{
    char file[128];
    size_t chosen = 0;

    snprintf(file, sizeof file, "*/%s.c", argc > 1 ? argv[1] : "*");
    for (size_t i = 0; i < case_count; i++)
        if (fnmatch(file, paths[i], 0) == 0 &&
            (argc < 3 || fnmatch(argv[2], cases[i].name, 0) == 0))
            cases[chosen++] = cases[i];
    if (chosen == 0)
        errx(EXIT_FAILURE, "no case matches; usage: %s [FILE [PATTERN]]", argv[0]);
    return _cmocka_run_group_tests(file, cases, chosen, NULL, NULL) == 0 ? EXIT_SUCCESS
                                                                         : EXIT_FAILURE;
}
