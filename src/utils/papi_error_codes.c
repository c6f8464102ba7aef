#include "utils/shared/program.h"

#include <papi.h>
#include <stdio.h>

#define RULE "----------------------------------\n"

static const struct program program = {
    .name = "papi_error_codes",
    .summary = "list the return codes and their texts",
    .description = "The texts are those of PAPI_strerror. After a failure, PAPIX_last_error gives "
                   "a sentence with its cause and its remedy.",
    .options = (const struct program_option[]){PROGRAM_JSON_OPTION, {0}},
};

static void print_codes(void)
{
    printf(RULE "For PAPI Version: %s\n" RULE, papi_version_text());
    for (int code = 0; code > -PAPI_NUM_ERRORS; code--)
        printf("Error code %4d: %s\n", code, PAPI_strerror(code));
    printf("There are %d error codes defined\n" RULE, PAPI_NUM_ERRORS);
}

static void print_json(void)
{
    json_t *errors = json_array();

    for (int code = 0; code > -PAPI_NUM_ERRORS; code--)
        program_json_append(errors,
                            json_pack("{si ss}", "code", code, "text", PAPI_strerror(code)));
    program_print_json(json_pack("{ss so}", "papi_version", papi_version_text(), "errors", errors));
}

int main(int argc, char **argv)
{
    bool json = false;

    while (program_next_option(&program, argc, argv) == OPTION_JSON)
        json = true;
    if (json)
        print_json();
    else
        print_codes();
    return program_finish(EXIT_SUCCESS);
}
