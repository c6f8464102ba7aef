/* The reader that the file components share. */
#include "modelled.h"

#include "components/shared/number_file.h"
#include "support/random.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

TEST(every_number_of_a_random_table_is_found)
{
    enum { MAX_LINES = 200, COLUMNS = 6 };
    static const char *const gaps[] = {" ", "\t", "     "};
    static uint64_t table[MAX_LINES][COLUMNS];
    struct random random = random_seeded(8);

    for (int round = 0; round < 100; round++) {
        const int descriptor = memfd_create("numbers", 0);
        const size_t lines = 1 + random_below(&random, MAX_LINES);
        const size_t line = random_below(&random, lines);
        const unsigned column = (unsigned)random_below(&random, COLUMNS);
        FILE *stream = fdopen(descriptor, "w");
        char key[32];

        for (size_t i = 0; i < lines; i++) {
            fprintf(stream, "%s%skey%zu%s", i ? "\n" : "", random_one_in(&random, 2) ? "  " : "", i,
                    random_one_in(&random, 2) ? ":" : " ");
            for (size_t j = 0; j < COLUMNS; j++) {
                table[i][j] = random_next(&random) >> random_below(&random, 64);
                fprintf(stream, "%s%" PRIu64, j ? random_pick(&random, gaps) : "", table[i][j]);
            }
        }
        fputs(random_one_in(&random, 2) ? "\n" : "", stream);
        fflush(stream);
        snprintf(key, sizeof key, "key%zu", line);

        struct wanted_number wanted[] = {
            {.key = key, .column = column}, {.key = key, .column = COLUMNS}, {.key = "key"}};

        assert_true(number_file_read(descriptor, wanted, COUNT_OF(wanted)));
        assert_true(wanted[0].is_found);
        assert_int_equal(wanted[0].value, table[line][column]);
        assert_false(wanted[1].is_found);
        assert_false(wanted[2].is_found);
        fclose(stream);
    }
}

static bool has_number(int indent, const char *text)
{
    const int descriptor = memfd_create("number", 0);
    struct wanted_number wanted = {.key = ""};

    dprintf(descriptor, "%*s%s\n", indent, "", text);
    assert_true(number_file_read(descriptor, &wanted, 1));
    close(descriptor);
    return wanted.is_found;
}

TEST(a_damaged_number_is_not_taken)
{
    assert_true(has_number(0, "18446744073709551615"));
    assert_false(has_number(0, "18446744073709551616"));
    assert_false(has_number(0, "12kB"));
    assert_false(has_number(0, ""));
    assert_true(has_number(400, "123456789"));
    assert_false(has_number(507, "123456789")); /* The end of the line is not looked at. */
}

int run_number_file_tests(void)
{
    const struct CMUnitTest number_file[] = {
        cmocka_unit_test(every_number_of_a_random_table_is_found),
        cmocka_unit_test(a_damaged_number_is_not_taken),
    };

    return cmocka_run_group_tests(number_file, NULL, NULL);
}
