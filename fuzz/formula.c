#include "presets/formula.h"

#include "fuzz.h"
#include "papi.h"

static int add_term(void *context, const char *name, struct formula *formula)
{
    (void)context;
    return formula_append(
        formula, (struct formula_step){OP_TERM, (unsigned)strlen(name) % FORMULA_MAX_TERMS, 0});
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const int64_t terms[FORMULA_MAX_TERMS] = {0, 1, INT64_MAX, INT64_MIN, -1, 1000003};
    char *text = fuzz_text(data, size);
    struct formula formula = {0};

    if (formula_parse(&formula, text, add_term, NULL) == PAPI_OK) {
        static const double zeros[FORMULA_MAX_TERMS];
        char postfix[64];
        int64_t result;
        double real;

        formula_evaluate(&formula, terms, &result);
        /* Without a division, only a malformed formula has no value. */
        if (!formula_evaluate_real(&formula, zeros, &real) && !strchr(text, '/'))
            abort();
        formula_postfix(&formula, postfix, sizeof postfix);
        formula_shape(&formula);
    }
    free(text);
    return 0;
}
