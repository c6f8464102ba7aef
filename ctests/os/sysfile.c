/* The readers of small files under /sys and /proc. */
#include "os/sysfile.h"

#include "support/files.h"
#include "support/random.h"
#include "support/testing.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>

static char *directory;

static int make_directory(void **state)
{
    (void)state;
    directory = make_temporary_directory();
    return 0;
}

static int remove_directory(void **state)
{
    (void)state;
    remove_temporary_directory(directory);
    return 0;
}

TEST(numbers_are_decimal_or_hexadecimal)
{
    long long number = 0;

    write_file(directory, "level", "-1\n");
    assert_true(sysfile_number(&number, "%s/level", directory));
    assert_equal(number, -1);
    write_file(directory, "midr", "0x00000000410fd083\n");
    assert_true(sysfile_number(&number, "%s/midr", directory));
    assert_equal(number, 0x410fd083);
    write_file(directory, "words", "12 apples\n");
    assert_false(sysfile_number(&number, "%s/words", directory));
    assert_equal(errno, EINVAL);
    assert_false(sysfile_number(&number, "%s/absent", directory));
    assert_equal(errno, ENOENT);
}

TEST(a_field_is_found_by_its_whole_key)
{
    char path[PATH_MAX];
    char value[32];

    write_file(directory, "cpuinfo", "model name\t: A CPU \nmodel\t\t: 85\n");
    snprintf(path, sizeof path, "%s/cpuinfo", directory);
    assert_true(sysfile_field(value, sizeof value, path, "model"));
    assert_string_equal(value, "85");
    assert_true(sysfile_field(value, sizeof value, path, "model name"));
    assert_string_equal(value, "A CPU");
    assert_false(sysfile_field(value, sizeof value, path, "mode"));
}

TEST(a_directory_is_listed_in_natural_order)
{
    struct name_list list;

    write_file(directory, "cpus/cpu10", "");
    write_file(directory, "cpus/cpu2", "");
    write_file(directory, "cpus/.hidden", "");
    assert_true(sysfile_list(&list, "%s/cpus", directory));
    assert_equal(list.count, 2);
    assert_string_equal(list.names[0], "cpu2");
    assert_string_equal(list.names[1], "cpu10");
    name_list_free(&list);
}

TEST(a_printed_range_list_reads_back)
{
    struct random random = random_seeded(1);

    for (int round = 0; round < 1000; round++) {
        const uint64_t cpus = random_next(&random) >> 1;
        char text[256] = "";
        size_t length = 0;

        for (unsigned first = 0; first < 63; first++) {
            unsigned last = first;

            if (!(cpus >> first & 1))
                continue;
            while (cpus >> (last + 1) & 1)
                last++;
            length += (size_t)sprintf(text + length, "%s%u", length ? "," : "", first);
            if (last > first)
                length += (size_t)sprintf(text + length, "-%u", last);
            first = last;
        }

        const char *cursor = text;
        uint64_t found = 0;

        for (unsigned first, last; range_list_next(&cursor, &first, &last);)
            found |= (UINT64_C(2) << last) - (UINT64_C(1) << first);
        assert_int_equal(found, cpus);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_decimal_or_hexadecimal),
        cmocka_unit_test(a_field_is_found_by_its_whole_key),
        cmocka_unit_test(a_directory_is_listed_in_natural_order),
        cmocka_unit_test(a_printed_range_list_reads_back),
    };

    return cmocka_run_group_tests(tests, make_directory, remove_directory);
}
