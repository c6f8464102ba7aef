#include "utils/shared/program.h"

#include <stdio.h>

static const struct program program = {
    .name = "papi_version",
    .summary = "show the version of the PAPI interface",
    .description = "Prints the version of PAPI that this library implements, as PAPI's own program "
                   "does. --version and --json also give Papillon's version.",
    .options = (const struct program_option[]){PROGRAM_JSON_OPTION, {0}},
};

int main(int argc, char **argv)
{
    bool json = false;
    const char *version = papi_version_text();

    while (program_next_option(&program, argc, argv) == OPTION_JSON)
        json = true;
    if (json)
        program_print_json(
            json_pack("{ss ss}", "papi_version", version, "papillon_version", PAPILLON_VERSION));
    else
        printf("PAPI Version: %s\n", version);
    return program_finish(EXIT_SUCCESS);
}
