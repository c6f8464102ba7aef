/* Test programs of many files. `CASE(name) { ... }` adds a case, after which the library is shut
 * down. `PROGRAM [FILE [PATTERN]]` runs all cases, or those of FILE.c that match. */
#ifndef PAPILLON_COUNTING_CASES_H
#define PAPILLON_COUNTING_CASES_H

#include "support/testing.h"

void case_add(const char *path, const char *name, CMUnitTestFunction function);

#define CASE(name)                                            \
    TEST(name);                                               \
    __attribute__((constructor)) static void add_##name(void) \
    {                                                         \
        case_add(__FILE__, #name, name);                      \
    }                                                         \
    TEST(name)

/* Returns the exit status. */
int cases_run(int argc, char **argv);

#endif
