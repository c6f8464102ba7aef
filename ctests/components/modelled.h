/* Components on the fake kernel's PMUs and directory trees. Each gives the number of failures. */
#ifndef PAPILLON_COMPONENTS_MODELLED_H
#define PAPILLON_COMPONENTS_MODELLED_H

#include "fake/fake_kernel.h"
#include "sets.h"

int run_energy_tests(void);
int run_file_tests(void);
int run_number_file_tests(void);
int run_nvml_tests(void);
int run_uncore_tests(void);

/* Boots the machine with CPUs 0-1 on one socket and 2-3 on another. */
void boot_two_sockets(const struct fake_machine *machine);

/* The event happens on that socket's box. */
void occur_on_socket(unsigned socket, const char *pmu, uint64_t config, uint64_t count);

/* A group's metric over work that is taken to last 2 seconds; NaN if this machine lacks it. */
double metric_of(const char *group, const char *metric, void (*work)(void));

#endif
