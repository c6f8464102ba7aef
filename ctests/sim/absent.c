/* A build with no simulator: for another architecture, or without Valgrind. */
#include "programs/output.h"
#include "support/testing.h"

#include <papix.h>

#ifdef __x86_64__
static const char reason[] = "Papillon was built without";
#else
static const char reason[] = "simulate the program on an x86-64 machine";
#endif

TEST(papi_sim_says_what_is_missing)
{
    run(125, "papi_sim", "true");
    assert_contains(latest_stderr(), reason);
}

TEST(so_does_the_component)
{
    assert_code(PAPI_library_init(PAPI_VER_CURRENT), (int)PAPI_VER_CURRENT);

    const PAPI_component_info_t *info = PAPI_get_component_info(PAPI_get_component_index("sim"));

    assert_non_null(info);
    assert_true(info->disabled);
    assert_contains(info->disabled_reason, reason);
    PAPI_shutdown();
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(papi_sim_says_what_is_missing),
                                       cmocka_unit_test(so_does_the_component)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
