/* Temperatures, fans, voltages and power, from the kernel's hwmon class. */
#include "components/shared/file_counters.h"

#include "os/sysfile.h"

#include <stdio.h>
#include <string.h>

#define HWMON "/sys/class/hwmon"

/* A sensor's file is named PREFIX, a number, SUFFIX. */
static const struct sensor_type {
    const char *prefix;
    const char *suffix;
    const char *unit;
    const char *description;
    enum value_kind kind;
} sensor_types[] = {
    {"temp", "_input", "millidegrees C", "Temperature", VALUE_INSTANT},
    {"fan", "_input", "RPM", "Fan speed", VALUE_INSTANT},
    {"in", "_input", "mV", "Voltage", VALUE_INSTANT},
    {"curr", "_input", "mA", "Current", VALUE_INSTANT},
    {"power", "_input", "uW", "Power", VALUE_INSTANT},
    {"power", "_average", "uW", "Average power", VALUE_INSTANT},
    {"energy", "_input", "uJ", "Energy", VALUE_CUMULATIVE},
};

static struct file_events table;

static const struct sensor_type *type_of(const char *file)
{
    const size_t letters = strcspn(file, "0123456789");
    const char *suffix = file + letters + strspn(file + letters, "0123456789");

    for (size_t i = 0; i < sizeof sensor_types / sizeof *sensor_types; i++) {
        const struct sensor_type *type = &sensor_types[i];

        if (strlen(type->prefix) == letters && strncmp(file, type->prefix, letters) == 0 &&
            strcmp(suffix, type->suffix) == 0)
            return type;
    }
    return NULL;
}

/* Returns whether the directory holds a sensor. */
static bool add_sensors(const char *chip, const char *subdirectory)
{
    const size_t count_before = table.count;
    char driver[48] = "";
    struct name_list files;

    sysfile_text(driver, sizeof driver, HWMON "/%s%s/name", chip, subdirectory);
    sysfile_list(&files, HWMON "/%s%s", chip, subdirectory);
    for (size_t i = 0; i < files.count; i++) {
        const char *file = files.names[i];
        const struct sensor_type *type = type_of(file);

        if (!type)
            continue;

        struct file_event event = {.unit = type->unit, .kind = type->kind, .scope = SCOPE_NODE};
        struct file_number number = {0};
        const int sensor_length = (int)strcspn(file, "_");
        char label[48];

        if (!sysfile_text(label, sizeof label, HWMON "/%s%s/%.*s_label", chip, subdirectory,
                          sensor_length, file))
            snprintf(label, sizeof label, "%.*s", sensor_length, file);
        snprintf(event.name, sizeof event.name, "%s:%s", chip, file);
        snprintf(event.description, sizeof event.description, "%s: %s of %s", type->description,
                 label, driver);
        snprintf(number.path, sizeof number.path, HWMON "/%s%s/%s", chip, subdirectory, file);
        file_events_add(&table, &event, &number);
    }
    name_list_free(&files);
    return table.count > count_before;
}

static int find_events(void)
{
    struct name_list chips;

    sysfile_list(&chips, HWMON);
    /* Older drivers keep their files with the parent device. */
    for (size_t i = 0; i < chips.count; i++)
        if (!add_sensors(chips.names[i], ""))
            add_sensors(chips.names[i], "/device");
    name_list_free(&chips);
    return file_counters_check(&table, HWMON " has no sensor; load a driver such as coretemp or "
                                             "k10temp (virtual machines rarely have sensors)");
}

FILE_COMPONENT(coretemp, table, find_events, "Temperatures, fans, voltages and power from hwmon");
