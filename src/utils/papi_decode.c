#include "utils/shared/header.h"
#include "utils/shared/preset_listing.h"
#include "utils/shared/table_cpu.h"

#include <stdio.h>
#include <string.h>

static const struct program program = {
    .name = "papi_decode",
    .summary = "print the definitions of the presets as CSV",
    .description =
        "Each row has a preset's name, the kind and the postfix form of its formula, its "
        "two descriptions, its note, and then its native events. With --cpu, the notice "
        "that this is a table goes to stderr.",
    .options =
        (const struct program_option[]){
            {'a', "avail", NULL, "Print only the available presets."},
            TABLE_CPU_OPTION,
            PROGRAM_JSON_OPTION,
            {0},
        },
};

static void print_field(const char *text, bool is_prose)
{
    const bool is_quoted = is_prose ? *text != '\0' : strpbrk(text, ",\"\r\n") != NULL;

    printf(",%s", is_quoted ? "\"" : "");
    for (; *text; text++)
        printf("%c%s", *text, *text == '"' ? "\"" : "");
    fputs(is_quoted ? "\"" : "", stdout);
}

static void print_row(const PAPI_event_info_t *info)
{
    fputs(info->symbol, stdout);
    print_field(info->derived, false);
    print_field(info->postfix, false);
    print_field(info->short_descr, true);
    print_field(info->long_descr, true);
    print_field(info->note, true);
    for (unsigned i = 0; i < info->count && i < PAPI_MAX_INFO_TERMS; i++)
        print_field(info->name[i], false);
    putchar('\n');
}

static void print_csv(bool available_only)
{
    puts("name,derived,postfix,short_descr,long_descr,note,[native,...]\n");
    for (struct event_walk walk = walk_presets(); walk_next(&walk);) {
        PAPI_event_info_t info;

        program_check(PAPI_get_event_info(walk.code, &info));
        if (!available_only || event_verdict(walk.code, PAPI_NULL).is_countable)
            print_row(&info);
    }
}

int main(int argc, char **argv)
{
    struct preset_listing listing = {.beside = PAPI_NULL};
    const char *cpu = NULL;
    bool json = false;

    for (int id; (id = program_next_option(&program, argc, argv)) != OPTIONS_END;) {
        if (id == OPTION_CPU)
            cpu = optarg;
        listing.available_only |= id == 'a';
        json |= id == OPTION_JSON;
    }
    table_cpu_choose(cpu, json);
    program_check(PAPI_library_init(PAPI_VER_CURRENT));
    if (json) {
        json_t *document = header_json();

        program_print_json(program_json_set(document, "events", presets_json(&listing)));
    } else {
        if (cpu)
            program_warn("this is the table of %s, not a trial on this machine", cpu);
        print_csv(listing.available_only);
    }
    return program_finish(EXIT_SUCCESS);
}
