#include "support/child.h"

#include "support/files.h"
#include "support/testing.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t child_start(void (*body)(void))
{
    fflush(NULL);

    const pid_t child = fork();

    if (child < 0)
        fail_test("can't fork: %s", strerror(errno));
    if (child > 0)
        return child;

    /* Otherwise cmocka would catch the failure and run the remaining tests in the child too. */
    static const int caught[] = {SIGFPE, SIGILL, SIGSEGV, SIGBUS, SIGSYS};

    for (size_t i = 0; i < COUNT_OF(caught); i++)
        signal(caught[i], SIG_DFL);
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    setvbuf(stdout, NULL, _IONBF, 0);
    body();
    _exit(EXIT_SUCCESS);
}

static int wait_for(pid_t child)
{
    int status;

    while (waitpid(child, &status, 0) < 0)
        assert_equal(errno, EINTR);
    return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

void child_finish(pid_t child)
{
    const int status = wait_for(child);

    if (status == EXIT_SKIPPED)
        skip();
    if (status != 0)
        fail_test("the child process ended with status %d", status);
}

void in_child(void (*body)(void))
{
    child_finish(child_start(body));
}

struct program_result run_program(const char *const *arguments)
{
    char *directory = make_temporary_directory();
    char out[PATH_MAX];
    char err[PATH_MAX];
    posix_spawn_file_actions_t actions;
    pid_t child;

    snprintf(out, sizeof out, "%s/out", directory);
    snprintf(err, sizeof err, "%s/err", directory);
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out, O_WRONLY | O_CREAT, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err, O_WRONLY | O_CREAT, 0600);

    const int error =
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ);

    posix_spawn_file_actions_destroy(&actions);
    if (error)
        fail_test("can't run %s: %s", arguments[0], strerror(error));

    struct program_result result = {.status = wait_for(child)};

    result.out = read_file(out);
    result.err = read_file(err);
    remove_temporary_directory(directory);
    return result;
}

void program_result_free(struct program_result *result)
{
    free(result->out);
    free(result->err);
}
