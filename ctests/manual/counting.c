/* The arguments are a command that runs the program of doc/counting.md. */
#include "support/child.h"
#include "support/testing.h"

static const char *const *command;

TEST(the_example_counts_its_loop)
{
    enum { ROUNDS = 1000000 };
    struct program_result run = run_program(command);
    char *rest;
    const long long instructions = strtoll(run.out, &rest, 10);

    assert_equal(run.status, 0);
    assert_between(instructions, 4 * ROUNDS, 16 * ROUNDS);
    assert_true(strtoll(rest + strlen(" instructions,"), NULL, 10) >= ROUNDS);
    program_result_free(&run);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_example_counts_its_loop)};

    (void)argc;
    command = (const char *const *)argv + 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
