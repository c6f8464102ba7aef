#include "planning/suites.h"

int main(void)
{
    return run_search_tests() + run_program_tests() != 0;
}
