#include "counting/shared/work.h"

#include <stdio.h>

int main(int argc, char **argv)
{
#ifndef PAPILLON_GUEST
    if (!kernel_counts_instructions()) {
        puts("skipped: this machine has no PMU, or this process may not use it");
        return EXIT_SKIPPED;
    }
#endif
    return cases_run(argc, argv);
}
