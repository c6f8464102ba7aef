/* With both libraries linked statically, no symbol can be looked up at run time. */
#include "../components/sets.h"

#include <sde_lib.h>

TEST(the_component_finds_a_static_libsde)
{
    void *counter;

    papi_sde_create_counter(papi_sde_init("Static"), "calls", PAPI_SDE_DELTA, &counter);

    const int set = started_set("sde:::Static::calls");

    papi_sde_inc_counter(counter, 3);
    assert_values(set, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {CASE(the_component_finds_a_static_libsde)};

    return cmocka_run_group_tests(tests, NULL, NULL);
}
