#include "presets/event_csv.h"
#include "fuzz.h"
#include "papi.h"
#include "presets/formula.h"

static int match_cpu(void *context, const char *name, bool *is_this_cpu)
{
    (void)context;
    *is_this_cpu = strcasecmp(name, "skx") == 0;
    return PAPI_OK;
}

static int add_term(void *context, const char *name, struct formula *formula)
{
    (void)context;
    (void)name;
    return formula_append(formula, (struct formula_step){.op = OP_TERM});
}

static int define(void *context, const struct csv_definition *definition)
{
    struct formula formula = {0};

    (void)context;
    if (*definition->name == '\0' ||
        formula_parse(&formula, definition->formula, add_term, NULL) != PAPI_OK)
        abort();
    return PAPI_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);

    event_csv_parse("input", text, &(struct csv_reader){match_cpu, define, fuzz_complain, NULL});
    free(text);
    return 0;
}
