/* Traffic of each network interface, from /proc/net/dev. */
#include "components/shared/file_counters.h"

#include "os/kernel.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Unlike /sys/class/net, this file always shows the process's own network namespace. */
#define NET_FILE "/proc/net/dev"

/* In the order of the file. */
static const struct {
    const char *direction;
    const char *name;
    const char *unit;
    const char *description;
} columns[] = {
    {"rx", "bytes", "bytes", "Bytes received"},
    {"rx", "packets", "packets", "Packets received"},
    {"rx", "errors", "packets", "Bad packets received"},
    {"rx", "dropped", "packets", "Received packets dropped or missed"},
    {"rx", "fifo", "errors", "Receive FIFO overruns"},
    {"rx", "frame", "errors", "Length, overrun, CRC and alignment errors"},
    {"rx", "compressed", "packets", "Compressed packets received"},
    {"rx", "multicast", "packets", "Multicast packets received"},
    {"tx", "bytes", "bytes", "Bytes sent"},
    {"tx", "packets", "packets", "Packets sent"},
    {"tx", "errors", "packets", "Packets that failed to be sent"},
    {"tx", "dropped", "packets", "Packets dropped before sending"},
    {"tx", "fifo", "errors", "Send FIFO underruns"},
    {"tx", "colls", "errors", "Collisions"},
    {"tx", "carrier", "errors", "Carrier, abort, window and heartbeat errors"},
    {"tx", "compressed", "packets", "Compressed packets sent"},
};

static struct file_events table;

static void add_interface(const char *interface)
{
    for (unsigned i = 0; i < sizeof columns / sizeof *columns; i++) {
        struct file_event event = {.unit = columns[i].unit, .scope = SCOPE_NODE};
        struct file_number number = {.path = NET_FILE, .column = i};

        snprintf(number.key, sizeof number.key, "%s", interface);
        snprintf(event.description, sizeof event.description, "%s on %s", columns[i].description,
                 interface);
        snprintf(event.name, sizeof event.name, "%s:%s:%s", interface, columns[i].direction,
                 columns[i].name);
        file_events_add(&table, &event, &number);

        /* The spelling of older PAPI releases. */
        event.is_alias = true;
        snprintf(event.name, sizeof event.name, "%s.%s.%s", interface, columns[i].direction,
                 columns[i].name);
        file_events_add(&table, &event, &number);
    }
}

static int find_events(void)
{
    const int descriptor = kernel_open_path(NET_FILE);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "r");
    char line[512];

    while (file && fgets(line, sizeof line, file)) {
        char *colon = strchr(line, ':');

        if (colon) {
            *colon = '\0';
            add_interface(line + strspn(line, " "));
        }
    }
    if (file)
        fclose(file);
    else if (descriptor >= 0)
        close(descriptor);
    return file_counters_check(&table, NET_FILE " shows no network interface; mount /proc");
}

FILE_COMPONENT(net, table, find_events, "Traffic of each network interface");
