#ifndef PAPILLON_BACKENDS_SUITES_H
#define PAPILLON_BACKENDS_SUITES_H

#include "components/perf_event/arch/backend.h"
#include "support/testing.h"

/* Each returns the number of failures. */
int run_allocator_tests(void);
int run_encoding_tests(void);
int run_recognition_tests(void);

/* Each fails the test if it can't do its job. */
struct backend *open_model(const char *model);
struct backend_event parse_event(const struct backend *backend, const char *name);

#endif
