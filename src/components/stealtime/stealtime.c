/* Time for which the hypervisor ran something else, from /proc/stat. */
#include "components/shared/file_counters.h"

#include "os/sysfile.h"

#include <stdio.h>
#include <unistd.h>

enum { STEAL_COLUMN = 7 };

static struct file_events table;

static int find_events(void)
{
    struct file_event event = {
        .name = "TOTAL",
        .description = "Time taken by the hypervisor, summed over the CPUs",
        .unit = "us",
        .scope = SCOPE_NODE,
        .factor = 1000000 / (uint64_t)sysconf(_SC_CLK_TCK),
    };
    struct file_number number = {.path = "/proc/stat", .key = "cpu", .column = STEAL_COLUMN};
    char online[4096] = "";
    unsigned first;
    unsigned last;

    file_events_add(&table, &event, &number);
    sysfile_text(online, sizeof online, "/sys/devices/system/cpu/online");
    for (const char *cursor = online; range_list_next(&cursor, &first, &last);) {
        for (unsigned cpu = first; cpu <= last; cpu++) {
            /* PAPI numbers these from 1. */
            snprintf(event.name, sizeof event.name, "CPU%u", cpu + 1);
            snprintf(event.description, sizeof event.description,
                     "Time taken by the hypervisor from the kernel's CPU %u", cpu);
            snprintf(number.key, sizeof number.key, "cpu%u", cpu);
            file_events_add(&table, &event, &number);
        }
    }
    return file_counters_check(&table, "/proc/stat has no steal time; mount /proc");
}

FILE_COMPONENT(stealtime, table, find_events, "Time taken by the hypervisor");
