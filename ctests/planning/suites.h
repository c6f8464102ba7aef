#ifndef PAPILLON_PLANNING_SUITES_H
#define PAPILLON_PLANNING_SUITES_H

#include "support/testing.h"

/* Each returns the number of failures. */
int run_program_tests(void);
int run_search_tests(void);

#endif
