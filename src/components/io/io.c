/* The process's I/O accounting, from /proc/PID/io. */
#include "components/shared/file_counters.h"

#include "os/sysfile.h"

#include <stdio.h>

#define IO_FILE "/proc/self/io"

static const struct {
    const char *name;
    const char *unit;
    const char *description;
    enum own_share own_share;
} fields[] = {
    {"rchar", "bytes", "Bytes returned by read calls, from any source", OWN_BYTES_READ},
    {"wchar", "bytes", "Bytes taken by write calls, for any destination", OWN_NOTHING},
    {"syscr", "calls", "System calls that read", OWN_READ_CALLS},
    {"syscw", "calls", "System calls that write", OWN_NOTHING},
    {"read_bytes", "bytes", "Bytes fetched from storage", OWN_NOTHING},
    {"write_bytes", "bytes", "Bytes sent to storage, or dirtied in the page cache", OWN_NOTHING},
    {"cancelled_write_bytes", "bytes", "Dirty bytes dropped before they reached storage",
     OWN_NOTHING},
};

static struct file_events table = {
    .if_denied = "attach only to this user's processes, and to none that has changed its user",
};

static int find_events(void)
{
    char text[16];
    const bool is_kept = sysfile_text(text, sizeof text, IO_FILE);

    for (size_t i = 0; is_kept && i < sizeof fields / sizeof *fields; i++) {
        struct file_event event = {.unit = fields[i].unit, .scope = SCOPE_PROCESS};
        struct file_number number = {.path = IO_FILE, .own_share = fields[i].own_share};

        snprintf(event.name, sizeof event.name, "%s", fields[i].name);
        snprintf(event.description, sizeof event.description, "%s", fields[i].description);
        snprintf(number.key, sizeof number.key, "%s", fields[i].name);
        file_events_add(&table, &event, &number);
    }
    return file_counters_check(&table, "can't read " IO_FILE "; mount /proc, and use a kernel "
                                       "built with CONFIG_TASK_IO_ACCOUNTING");
}

FILE_COMPONENT(io, table, find_events, "The process's input and output");
