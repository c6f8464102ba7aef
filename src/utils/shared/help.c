#include "utils/shared/help.h"

#include "utils/shared/wrap.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 26, SPELLING_SIZE = 128 };

typedef void option_printer(const char *spelling, const char *help);

static void print_options(const struct program *program, option_printer *print)
{
    for (const struct program_option *option = program->options; option && option->id; option++) {
        const bool has_letter = option->id < OPTION_JSON;
        const char letter[] = {'-', (char)option->id, '\0'};
        char spelling[SPELLING_SIZE];

        snprintf(spelling, sizeof spelling, "%s%s%s%s%s%s", has_letter ? letter : "",
                 has_letter && option->name ? ", " : "", option->name ? "--" : "",
                 option->name ? option->name : "", option->argument ? " " : "",
                 option->argument ? option->argument : "");
        if (option->help)
            print(spelling, option->help);
    }
    print("-h, --help", "Show the help.");
    print("--version", "Show the version.");
}

static void print_help_option(const char *spelling, const char *help)
{
    int column = printf("%s%s", spelling[1] == '-' ? "      " : "  ", spelling);

    if (column > HELP_COLUMN - 2) {
        putchar('\n');
        column = 0;
    }
    printf("%*s", HELP_COLUMN - column, "");
    wrap_print(help, HELP_COLUMN);
}

static const char *exit_status(const struct program *program)
{
    return program->exit_status ? program->exit_status
                                : "0 on success, 1 on a failure, and 2 for a wrong command line.";
}

void help_print(const struct program *program)
{
    printf("Usage: %s [OPTION]...%s%s\n", program->name, program->operands ? " " : "",
           program->operands ? program->operands : "");
    printf("%c%s.\n\n", toupper((unsigned char)program->summary[0]), program->summary + 1);
    print_options(program, print_help_option);
    if (program->description) {
        putchar('\n');
        wrap_print(program->description, 0);
    }
    puts("\nExit status:");
    wrap_print(exit_status(program), 0);
}

static void print_roff_line(const char *text, size_t length)
{
    fputs("\\&", stdout); /* Or a leading dot or quote would start a request. */
    for (size_t i = 0; i < length; i++) {
        if (text[i] == '\\')
            fputs("\\e", stdout);
        else if (text[i] == '\'')
            fputs("\\(aq", stdout);
        else if (text[i] == '-')
            fputs("\\-", stdout);
        else
            putchar(text[i]);
    }
    putchar('\n');
}

static void print_man_option(const char *spelling, const char *help)
{
    fputs(".TP\n.B\n", stdout);
    print_roff_line(spelling, strlen(spelling));
    print_roff_line(help, strlen(help));
}

static void print_man_description(const char *text)
{
    puts(".SH DESCRIPTION");
    while (*text) {
        const size_t length = strcspn(text, "\n");

        if (length == 0) {
            puts(".PP");
        } else {
            puts(*text == ' ' ? ".nf" : ".fi");
            print_roff_line(text, length);
        }
        text += length + (text[length] == '\n');
    }
    puts(".fi");
}

void help_print_man_page(const struct program *program)
{
    printf(".TH %s 1 \"\" \"Papillon %s\" \"Papillon manual\"\n", program->name, PAPILLON_VERSION);
    printf(".SH NAME\n%s \\- %s\n", program->name, program->summary);
    printf(".SH SYNOPSIS\n.B %s\n[OPTION]...\n", program->name);
    if (program->operands)
        print_roff_line(program->operands, strlen(program->operands));
    if (program->description)
        print_man_description(program->description);
    puts(".SH OPTIONS");
    print_options(program, print_man_option);
    puts(".SH EXIT STATUS");
    print_roff_line(exit_status(program), strlen(exit_status(program)));
}
