#include "fuzz.h"
#include "metrics/metric.h"
#include "papi.h"

static int find_event(void *context, const char *name)
{
    (void)context;
    return *name == 'X' ? PAPI_ENOEVNT : 0;
}

static void evaluate(void *context, const char *name, const struct formula *formula)
{
    static const double terms[VARIABLE_COUNT + 1] = {1, 2, 3, 4};
    double value;

    (void)context;
    (void)name;
    if (formula)
        formula_evaluate_real(formula, terms, &value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    struct metric_group *group;

    if (metric_group_parse("fuzz", text, &group) == PAPI_OK) {
        char *stored = metric_group_text(group);
        struct metric_group *copy;

        /* As a report stores it, it must read back. */
        if (metric_group_parse("fuzz", stored, &copy) != PAPI_OK || copy->count != group->count)
            abort();
        metrics_bind(copy, &(struct metric_binder){find_event, evaluate, NULL});
        metric_group_free(copy);
        metric_group_free(group);
        free(stored);
    }
    free(text);
    return 0;
}
