/* Work in other processes. */
#ifndef PAPILLON_SUPPORT_CHILD_H
#define PAPILLON_SUPPORT_CHILD_H

#include <sys/types.h>

/* Runs `body` in a forked child, where an assertion that fails ends the child. */
pid_t child_start(void (*body)(void));

/* Fails the test unless the child exits with 0; skips it if the child exits with EXIT_SKIPPED. */
void child_finish(pid_t child);

/* Both: for tests that change what a process can't undo (limits, user, libpfm4's start). */
void in_child(void (*body)(void));

struct program_result {
    int status; /* The exit status, or 128 plus the signal. */
    char *out;
    char *err;
};

/* Runs a program with no shell and no input. `arguments` starts with its path and ends with NULL.
 */
struct program_result run_program(const char *const *arguments);
void program_result_free(struct program_result *result);

#endif
