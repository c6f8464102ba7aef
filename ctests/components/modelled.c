#include "modelled.h"

#include "metrics/metric.h"

void boot_two_sockets(const struct fake_machine *machine)
{
    struct fake_machine server = *machine;

    server.cpu_count = 4;
    server.socket_count = 2;
    fake_boot(&server);
    fake_set_paranoid(0);
}

void occur_on_socket(unsigned socket, const char *pmu, uint64_t config, uint64_t count)
{
    fake_migrate(2 * socket + 1);
    fake_occur(pmu, config, count);
}

struct binding {
    int set;
    const char *metric;
    void (*work)(void);
    double value;
};

static int find_event(void *context, const char *name)
{
    const struct binding *binding = context;
    int codes[MAX_VALUES];
    int count = MAX_VALUES;
    int code;
    int status = PAPI_event_name_to_code(name, &code);

    assert_ok(PAPI_list_events(binding->set, codes, &count));
    for (int i = 0; i < count && status == PAPI_OK; i++)
        if (codes[i] == code)
            return i;
    if (status == PAPI_OK)
        status = PAPI_add_event(binding->set, code);
    return status == PAPI_OK ? count : status;
}

static void take_metric(void *context, const char *name, const struct formula *formula)
{
    struct binding *binding = context;
    long long values[MAX_VALUES] = {0};
    double terms[VARIABLE_COUNT + MAX_VALUES] = {[VARIABLE_TIME] = 2};

    if (!formula || strcmp(name, binding->metric) != 0)
        return;
    assert_ok(PAPI_start(binding->set));
    binding->work();
    assert_ok(PAPI_stop(binding->set, values));
    for (size_t i = 0; i < MAX_VALUES; i++)
        terms[VARIABLE_COUNT + i] = (double)values[i];
    assert_true(formula_evaluate_real(formula, terms, &binding->value));
}

double metric_of(const char *group, const char *metric, void (*work)(void))
{
    struct binding binding = {set_of(NULL), metric, work, NAN};
    struct metric_group *found;

    assert_ok(metric_group_find(group, &found));
    assert_ok(metrics_bind(found, &(struct metric_binder){find_event, take_metric, &binding}));
    metric_group_free(found);
    PAPI_shutdown();
    return binding.value;
}

int main(void)
{
    /* libpfm4 reads this once, and then has just this PMU. */
    setenv("LIBPFM_FORCE_PMU", "skx_unc_imc0", 1);
    return run_uncore_tests() + run_energy_tests() + run_file_tests() + run_number_file_tests() +
               run_nvml_tests() !=
           0;
}
