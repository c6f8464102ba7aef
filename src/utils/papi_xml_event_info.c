#include "utils/shared/header.h"
#include "utils/shared/native_listing.h"
#include "utils/shared/preset_listing.h"
#include "utils/shared/program.h"

#include <stdio.h>

enum { EVERY_COMPONENT = -1 };

static const struct program program = {
    .name = "papi_xml_event_info",
    .summary = "describe the machine and the events that it can count, in XML",
    .operands = "[EVENT]...",
    .description = "With events given, it lists only those that can be counted beside them. A "
                   "simulated event has the attribute simulated=\"exact\" or \"modelled\".",
    .options =
        (const struct program_option[]){
            {'p', "presets", NULL, "List only presets."},
            {'n', "natives", NULL, "List only native events."},
            {'c', "component", "INDEX", "List only the events of this component."},
            PROGRAM_JSON_OPTION,
            {0},
        },
};

struct selection {
    bool has_presets, has_natives;
    int component;
    struct native_listing natives;
};

static void print_attribute(const char *name, const char *value)
{
    printf(" %s=\"", name);
    for (const unsigned char *byte = (const unsigned char *)value; *byte; byte++) {
        if (*byte == '&')
            fputs("&amp;", stdout);
        else if (*byte == '<')
            fputs("&lt;", stdout);
        else if (*byte == '>')
            fputs("&gt;", stdout);
        else if (*byte == '"')
            fputs("&quot;", stdout);
        else /* XML has no way to write most control characters. */
            putchar(*byte < ' ' ? ' ' : *byte);
    }
    putchar('"');
}

static void print_hardware(const PAPI_hw_info_t *hardware)
{
    fputs("<hardware>\n  <vendor", stdout);
    print_attribute("string", hardware->vendor_string);
    printf("/>\n  <vendorCode value=\"%d\"/>\n  <model", hardware->vendor);
    print_attribute("string", hardware->model_string);
    printf("/>\n  <modelCode value=\"%d\"/>\n  <cpuRevision value=\"%f\"/>\n", hardware->model,
           hardware->revision);
    printf("  <cpuID>\n    <family value=\"%d\"/>\n    <model value=\"%d\"/>\n"
           "    <stepping value=\"%d\"/>\n  </cpuID>\n",
           hardware->cpuid_family, hardware->cpuid_model, hardware->cpuid_stepping);
    printf("  <cpuMaxMegahertz value=\"%d\"/>\n  <cpuMinMegahertz value=\"%d\"/>\n",
           hardware->cpu_max_mhz, hardware->cpu_min_mhz);
    printf("  <threads value=\"%d\"/>\n  <cores value=\"%d\"/>\n  <sockets value=\"%d\"/>\n",
           hardware->threads, hardware->cores, hardware->sockets);
    printf("  <nodes value=\"%d\"/>\n  <cpuPerNode value=\"%d\"/>\n  <totalCPUs value=\"%d\"/>\n",
           hardware->nnodes, hardware->ncpu, hardware->totalcpus);
    puts("</hardware>");
}

static void open_event(int index, const PAPI_event_info_t *info)
{
    const char *label = simulation_label((int)info->event_code);

    printf("    <event index=\"%d\"", index);
    print_attribute("name", info->symbol);
    print_attribute("desc", info->long_descr);
    if (label)
        print_attribute("simulated", label);
    puts(">");
}

static void print_natives(const struct native_listing *listing, int component)
{
    struct event_walk walk = walk_natives(component);
    int index = 0;

    puts("  <eventset type=\"NATIVE\">");
    for (PAPI_event_info_t info; natives_next(listing, &walk, &info);) {
        open_event(index++, &info);
        for (struct event_walk masks = walk_masks(walk.code);
             natives_next(listing, &masks, &info);) {
            fputs("        <modifier", stdout);
            print_attribute("name", info.symbol);
            print_attribute("desc", info.long_descr);
            puts("> </modifier>");
        }
        puts("    </event>");
    }
    puts("  </eventset>");
}

static void print_presets(int component, int beside)
{
    puts("  <eventset type=\"PRESET\">");
    for (struct event_walk walk = walk_presets(); component == 0 && walk_next(&walk);) {
        PAPI_event_info_t info;

        if (!event_verdict(walk.code, beside).is_countable)
            continue;
        program_check(PAPI_get_event_info(walk.code, &info));
        open_event(walk.code & PAPI_PRESET_AND_MASK, &info);
        puts("    </event>");
    }
    puts("  </eventset>");
}

static bool is_selected(const struct selection *selection, int component)
{
    return (selection->component == EVERY_COMPONENT || selection->component == component) &&
           !require_component_info(component)->disabled;
}

static void print_xml(const struct selection *selection)
{
    const PAPI_hw_info_t *hardware = require_hardware_info();

    puts("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<eventinfo>");
    print_hardware(hardware);
    for (int i = 0; i < PAPI_num_components(); i++) {
        if (!is_selected(selection, i))
            continue;
        printf("<component index=\"%d\" type=\"%s\"", i, i == 0 ? "CPU" : "Unknown");
        print_attribute("id", require_component_info(i)->name);
        puts(">");
        if (selection->has_natives)
            print_natives(&selection->natives, i);
        if (selection->has_presets)
            print_presets(i, selection->natives.beside);
        puts("</component>");
    }
    puts("</eventinfo>");
}

static void print_json(const struct selection *selection)
{
    const struct preset_listing presets = {.available_only = true,
                                           .beside = selection->natives.beside};
    json_t *document = header_json();
    json_t *natives = json_array();

    for (int i = 0; selection->has_natives && i < PAPI_num_components(); i++) {
        struct event_walk walk = walk_natives(i);

        for (PAPI_event_info_t info;
             is_selected(selection, i) && natives_next(&selection->natives, &walk, &info);)
            program_json_append(natives, native_json(&selection->natives, &info));
    }
    program_json_set(document, "presets",
                     selection->has_presets && is_selected(selection, 0) ? presets_json(&presets)
                                                                         : json_array());
    program_print_json(program_json_set(document, "natives", natives));
}

int main(int argc, char **argv)
{
    struct selection selection = {.component = EVERY_COMPONENT, .natives.check = NATIVES_AVAILABLE};
    bool json = false;

    for (int id; (id = program_next_option(&program, argc, argv)) != OPTIONS_END;) {
        if (id == 'c')
            selection.component = (int)program_number_argument(0, PAPI_num_components() - 1);
        selection.has_presets |= id == 'p';
        selection.has_natives |= id == 'n';
        json |= id == OPTION_JSON;
    }
    if (!selection.has_presets && !selection.has_natives)
        selection.has_presets = selection.has_natives = true;
    program_check(PAPI_library_init(PAPI_VER_CURRENT));
    if (selection.component != EVERY_COMPONENT && !is_selected(&selection, selection.component))
        program_fail("component %d is disabled: %s", selection.component,
                     require_component_info(selection.component)->disabled_reason);
    selection.natives.beside = set_of_names((const char *const *)argv + optind, argc - optind);
    if (json)
        print_json(&selection);
    else
        print_xml(&selection);
    return program_finish(EXIT_SUCCESS);
}
