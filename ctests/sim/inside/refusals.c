/* What can't be simulated is refused with the reason, and the set stays as it was. */
#include "loops.h"

#include <unistd.h>

static void assert_still_counts(int set)
{
    assert_ok(PAPI_start(set));
    multiply(100);
    assert_equal(stop_first(set), 100);
}

CASE(kernel_mode)
{
    init_library();

    const int set = SET_OF("PAPI_FML_INS");

    assert_refused(set_domain(set, PAPI_DOM_USER | PAPI_DOM_KERNEL), PAPI_EINVAL_DOM, "kernel mode",
                   "simulator", "PAPI_DOM_USER");
    assert_refused(set_domain(set, PAPI_DOM_KERNEL), PAPI_EINVAL_DOM, "kernel mode");
    assert_refused(PAPI_set_domain(PAPI_DOM_KERNEL), PAPI_ENOSUPP, "kernel mode");
    assert_ok(set_domain(set, PAPI_DOM_ALL)); /* Which means all that are available. */
    assert_still_counts(set);
}

CASE(another_process)
{
    init_library();

    const int set = SET_OF("PAPI_FML_INS");

    assert_refused(PAPI_attach(set, (unsigned long)getppid()), PAPI_ENOSUPP, "only its own process",
                   "--totals");
    assert_still_counts(set);
}

CASE(a_cpu)
{
    init_library();

    const int set = SET_OF("PAPI_FML_INS");

    assert_refused(attach_to_cpu(set, 0), PAPI_ENOSUPP, "no CPU", "without papi_sim");
    assert_refused(set_granularity(set, PAPI_GRN_SYS), PAPI_ENOSUPP, "no CPU");
    assert_still_counts(set);
}

CASE(an_event_that_the_simulator_lacks)
{
    init_library();

    const int set = SET_OF("PAPI_FML_INS");

    assert_refused(PAPI_add_named_event(set, "sim:::SNOOPS"), PAPI_ENOEVNT, "SNOOPS");
    assert_refused(PAPI_add_event(set, PAPI_CA_SNP), PAPI_ENOEVNT, "PAPI_CA_SNP", "simulator");
    assert_still_counts(set);
}
