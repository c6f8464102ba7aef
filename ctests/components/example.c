/* The component that doc/writing-a-component.md shows. */
#include "sets.h"

#include <sys/mman.h>
#include <unistd.h>

TEST(the_example_counts_page_faults)
{
    enum { PAGES = 1000 };
    const size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    volatile char *memory =
        mmap(NULL, PAGES * page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    long long values[2];

    madvise((void *)memory, PAGES * page_size, MADV_NOHUGEPAGE);

    const int set = started_set("rusage:::minor_faults", "rusage:::peak_memory");

    for (size_t i = 0; i < PAGES; i++)
        memory[i * page_size] = 1;
    assert_ok(PAPI_stop(set, values));
    assert_between(values[0], PAGES, 8 * PAGES); /* Sanitizers touch pages of their own. */
    assert_between(values[1], PAGES * page_size / 1024, 1 << 20);

    char *names = names_in("rusage");

    assert_string_equal(names, "rusage:::minor_faults\nrusage:::peak_memory\n");
    free(names);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(the_example_counts_page_faults)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
