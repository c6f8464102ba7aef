#include "utils/shared/header.h"
#include "utils/shared/program.h"

#include <stdio.h>

#define INDENT "                                "

static const struct program program = {
    .name = "papi_component_avail",
    .summary = "list the components, and why any of them can't work here",
    .options =
        (const struct program_option[]){
            {'d', "detail", NULL, "Also show each one's version and whether its reads are fast."},
            PROGRAM_JSON_OPTION,
            {0},
        },
};

static void print_name(const PAPI_component_info_t *info)
{
    printf("Name:   %-23s %s\n", info->name, info->description);
}

static void print_compiled_in(const PAPI_component_info_t *info, bool is_detailed)
{
    print_name(info);
    if (info->disabled)
        printf("   \\-> Disabled: %s\n", info->disabled_reason);
    if (is_detailed)
        printf(INDENT "Version:\t\t\t%s\n" INDENT "Number of native events:\t%d\n" INDENT
                      "Number of preset events:\t%d\n\n",
               info->version, info->num_native_events, info->num_preset_events);
}

static void print_active(const PAPI_component_info_t *info, bool is_detailed)
{
    print_name(info);
    printf(INDENT "Native: %d, Preset: %d, Counters: %d\n", info->num_native_events,
           info->num_preset_events, info->num_cntrs);
    for (size_t i = 0; i < PAPI_PMU_MAX && info->pmu_names[i]; i++)
        printf("%s%s", i == 0 ? INDENT "PMUs supported: " : ", ", info->pmu_names[i]);
    puts(info->pmu_names[0] ? "\n" : "");
    if (is_detailed)
        printf(INDENT "Version:\t\t\t%s\n" INDENT "Fast counter read:\t\t%d\n\n", info->version,
               info->fast_counter_read);
}

static void print_components(bool is_detailed)
{
    header_print("Available components and hardware information.");
    puts("Compiled-in components:");
    for (int i = 0; i < PAPI_num_components(); i++)
        print_compiled_in(require_component_info(i), is_detailed);
    puts("\nActive components:");
    for (int i = 0; i < PAPI_num_components(); i++) {
        const PAPI_component_info_t *info = require_component_info(i);

        if (!info->disabled)
            print_active(info, is_detailed);
    }
    print_rule('-');
}

static json_t *component_json(const PAPI_component_info_t *info)
{
    json_t *pmus = json_array();

    for (size_t i = 0; i < PAPI_PMU_MAX && info->pmu_names[i]; i++)
        program_json_append(pmus, json_string(info->pmu_names[i]));
    return json_pack("{si ss ss ss ss sb ss? si si si sb so}", "index", info->CmpIdx, "name",
                     info->name, "short_name", info->short_name, "description", info->description,
                     "version", info->version, "available", !info->disabled, "reason",
                     info->disabled ? info->disabled_reason : NULL, "native_events",
                     info->num_native_events, "presets", info->num_preset_events, "counters",
                     info->num_cntrs, "user_reads", (int)info->fast_counter_read, "pmus", pmus);
}

static void print_json(void)
{
    json_t *document = header_json();
    json_t *components = json_array();

    for (int i = 0; i < PAPI_num_components(); i++)
        program_json_append(components, component_json(require_component_info(i)));
    program_print_json(program_json_set(document, "components", components));
}

int main(int argc, char **argv)
{
    bool is_detailed = false;
    bool json = false;

    for (int id; (id = program_next_option(&program, argc, argv)) != OPTIONS_END;) {
        is_detailed |= id == 'd';
        json |= id == OPTION_JSON;
    }
    if (json)
        print_json();
    else
        print_components(is_detailed);
    return program_finish(EXIT_SUCCESS);
}
