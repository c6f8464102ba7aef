#include "loops.h"
#include "support/child.h"
#include "support/files.h"

#include <errno.h>
#include <unistd.h>

static void count_for_itself(void)
{
    const int set = SET_OF("PAPI_FML_INS");

    assert_ok(PAPI_start(set));
    multiply(500);
    assert_equal(stop_first(set), 500);
}

static void multiply_and_exec(void)
{
    multiply(20);
    execl("/no/such/program", "program", NULL);
    execl(program_invocation_name, program_invocation_name, "multiply", "3000", NULL);
    fail();
}

static void have_a_grandchild(void)
{
    in_child(multiply_and_exec);
}

static long long count_around_children(int inherit)
{
    init_library();

    const int set = SET_OF("PAPI_FML_INS");

    assert_ok(set_inherit(set, inherit));
    assert_ok(PAPI_start(set));
    multiply(1);
    in_child(count_for_itself);
    in_child(have_a_grandchild);
    multiply(1);
    return stop_first(set);
}

CASE(children_count_for_themselves_and_leave_the_parent_alone)
{
    assert_equal(count_around_children(PAPI_INHERIT_NONE), 2);
}

CASE(an_inherited_set_follows_fork_and_exec)
{
    assert_equal(count_around_children(PAPI_INHERIT_ALL), 3522);
}

CASE(inherited_sets_leave_no_descriptor)
{
    init_library();

    const size_t before = count_open_descriptors();

    for (int i = 0; i < 100; i++) {
        const int set = SET_OF("PAPI_FML_INS");

        assert_ok(set_inherit(set, PAPI_INHERIT_ALL));
        assert_ok(PAPI_start(set));
        multiply(5);
        assert_equal(stop_first(set), 5);
        drop_set(set);
    }
    assert_equal(count_open_descriptors(), before);
}
