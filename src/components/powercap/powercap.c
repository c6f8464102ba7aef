/* Energy and power limits of each RAPL zone, read-only. */
#include "components/shared/file_counters.h"

#include "components/shared/power_zones.h"
#include "os/sysfile.h"

#include <stdio.h>

static const struct setting {
    const char *name;
    const char *file;
    const char *unit;
    const char *description;
} settings[] = {
    {"MAX_ENERGY_RANGE_UJ", "max_energy_range_uj", "uJ", "Range of the energy counter"},
    {"MAX_POWER_A_UW", "constraint_0_max_power_uw", "uW", "Highest long-term power limit"},
    {"POWER_LIMIT_A_UW", "constraint_0_power_limit_uw", "uW", "Long-term power limit"},
    {"TIME_WINDOW_A_US", "constraint_0_time_window_us", "us", "Window of the long-term limit"},
    {"MAX_POWER_B_UW", "constraint_1_max_power_uw", "uW", "Highest short-term power limit"},
    {"POWER_LIMIT_B_UW", "constraint_1_power_limit_uw", "uW", "Short-term power limit"},
    {"TIME_WINDOW_B_US", "constraint_1_time_window_us", "us", "Window of the short-term limit"},
    {"ENABLED", "enabled", "", "Whether limits are in force (1 or 0)"},
};

static struct file_events table = {.if_denied = POWER_ZONES_IF_DENIED};

/* Zones are listed by number, as in PAPI. The numbers depend on the order in which the kernel
 * found them, so each also answers to its name. */
static void add_event(const struct power_zone *zone, const struct setting *setting,
                      enum value_kind kind, const struct file_number *number)
{
    struct file_event event = {.unit = setting->unit, .kind = kind, .scope = SCOPE_SOCKET};
    char full_name[2 * sizeof zone->name];

    if (zone->subindex < 0) {
        snprintf(full_name, sizeof full_name, "%s", zone->name);
        snprintf(event.name, sizeof event.name, "%s:ZONE%d", setting->name, zone->index);
    } else {
        snprintf(full_name, sizeof full_name, "%s:%s", zone->top_name, zone->name);
        snprintf(event.name, sizeof event.name, "%s:ZONE%d_SUBZONE%d", setting->name, zone->index,
                 zone->subindex);
    }
    snprintf(event.description, sizeof event.description, "%s, of %s", setting->description,
             full_name);
    file_events_add(&table, &event, number);

    event.is_alias = true;
    snprintf(event.name, sizeof event.name, "%s:%s", setting->name, full_name);
    if (!file_events_find(&table, event.name))
        file_events_add(&table, &event, number);
}

static void add_zone(const struct power_zone *zone)
{
    static const struct setting energy = {"ENERGY_UJ", NULL, "uJ", "Energy used"};

    add_event(zone, &energy, VALUE_CUMULATIVE, &zone->energy);
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        struct file_number number = {0};
        long long value;

        snprintf(number.path, sizeof number.path, "%s/%s", zone->directory, settings[i].file);
        if (sysfile_number(&value, "%s", number.path))
            add_event(zone, &settings[i], VALUE_INSTANT, &number);
    }
}

static int find_events(void)
{
    power_zones_visit(add_zone);
    return file_counters_check(&table, POWER_ZONES_MISSING);
}

FILE_COMPONENT(powercap, table, find_events, "Energy and power limits of each RAPL zone");
