#include "outside.h"
#include "support/files.h"

#include <sys/resource.h>
#include <unistd.h>

const struct program_result *shell(const char *script)
{
    static struct program_result result;

    program_result_free(&result);
    result = run_program((const char *const[]){"sh", "-c", script, NULL});
    return &result;
}

json_t *load_totals(void)
{
    static json_t *totals;

    json_decref(totals);
    totals = json_load_file("totals", JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(totals);
    return totals;
}

long long total_of(json_t *totals, const char *event)
{
    return json_integer_value(member(member(member(totals, "events"), event), "value"));
}

int main(int argc, char **argv)
{
    char *folder = make_temporary_directory();

    if (chdir(folder) != 0)
        return EXIT_FAILURE;
    setenv("SIM", PAPI_SIM, true);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});

    const int status = cases_run(argc, argv);

    remove_temporary_directory(folder);
    return status;
}
