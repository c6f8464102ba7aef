#include "counting/shared/cases.h"

int main(int argc, char **argv)
{
    return cases_run(argc, argv);
}
