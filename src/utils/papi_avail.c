#include "utils/shared/header.h"
#include "utils/shared/preset_listing.h"
#include "utils/shared/program.h"
#include "utils/shared/single_event.h"
#include "utils/shared/table_cpu.h"

#define TITLE "Available PAPI preset and user defined events plus hardware information."

/* A filter's id holds the number of its category's bit. */
enum { OPTION_CATEGORY = OPTION_LONG_ONLY + 100 };
#define FILTER(category, name, what)                                                \
    {                                                                               \
        OPTION_CATEGORY + PAPI_PRESET_ENUM_##category, name, NULL, "List " what "." \
    }

static const struct program program = {
    .name = "papi_avail",
    .summary = "list the presets, and which of them can be counted here",
    .description =
        "An event is available only if a trial has shown that it can be added and started. "
        "Several filters list the events that pass any of them. Under papi_sim each note "
        "says whether the count is exact or modelled.",
    .exit_status = SINGLE_EVENT_EXIT_STATUS,
    .options =
        (const struct program_option[]){
            {'a', "avail", NULL, "List only the available events."},
            {'c', "check", NULL, "The same as -a: events are always tried."},
            {'d', "detail", NULL, "Show each event's formula and native events."},
            {'e', "event", "NAME", "Show one event, and the reason if it can't be counted."},
            TABLE_CPU_OPTION,
            PROGRAM_JSON_OPTION,
            FILTER(BR, "br", "branch events"),
            FILTER(CACH, "cache", "cache events"),
            FILTER(CND, "cnd", "events of conditional instructions"),
            FILTER(FP, "fp", "floating-point events"),
            FILTER(IDL, "idl", "events of idle and stalled cycles"),
            FILTER(INS, "ins", "instruction events"),
            FILTER(L1, "l1", "level 1 cache events"),
            FILTER(L2, "l2", "level 2 cache events"),
            FILTER(L3, "l3", "level 3 cache events"),
            FILTER(MEM, "mem", "memory events"),
            FILTER(MSC, "msc", "miscellaneous events"),
            FILTER(TLB, "tlb", "TLB events"),
            {0},
        },
};

int main(int argc, char **argv)
{
    struct preset_listing listing = {.beside = PAPI_NULL};
    const char *event = NULL;
    const char *cpu = NULL;
    bool json = false;

    for (int id; (id = program_next_option(&program, argc, argv)) != OPTIONS_END;) {
        if (id == 'a' || id == 'c')
            listing.available_only = true;
        else if (id == 'd')
            listing.is_detailed = true;
        else if (id == 'e')
            event = optarg;
        else if (id == OPTION_CPU)
            cpu = optarg;
        else if (id == OPTION_JSON)
            json = true;
        else if (id >= OPTION_CATEGORY)
            listing.categories |= 1U << (id - OPTION_CATEGORY);
    }
    table_cpu_choose(cpu, json);
    if (event)
        return program_finish(show_single_event(TITLE, event, native_print_in_bars, json));
    if (json) {
        json_t *document = header_json();

        program_print_json(program_json_set(document, "events", presets_json(&listing)));
    } else {
        header_print(TITLE);
        presets_print(&listing);
    }
    return program_finish(EXIT_SUCCESS);
}
