#include "modelled.h"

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

int main(void)
{
    /* libpfm4 reads this once, and then has just this PMU. */
    setenv("LIBPFM_FORCE_PMU", "skx_unc_imc0", 1);
    return run_uncore_tests() + run_energy_tests() + run_file_tests() + run_number_file_tests() +
               run_nvml_tests() !=
           0;
}
