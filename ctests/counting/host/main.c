#include "counting/shared/work.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    if (!kernel_counts_user_mode()) {
        puts("skipped: this process may not use perf_event_open");
        return EXIT_SKIPPED;
    }
    return cases_run(argc, argv);
}
