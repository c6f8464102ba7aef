#include "fake/fake_kernel.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

__attribute__((constructor)) static void boot(void)
{
    const char *name = getenv("PAPILLON_FAKE_MACHINE");

    if (!name)
        abort();
    fake_boot(strcmp(name, "no_pmu") == 0 ? &fake_no_pmu : &fake_skylake);
    if (strcmp(name, "paranoid") == 0)
        fake_set_paranoid(3);
    if (strcmp(name, "no_rdpmc") == 0)
        fake_set_user_reads(false);
    if (strcmp(name, "odd_name") == 0)
        fake_write("/proc/cpuinfo", "vendor_id\t: GenuineIntel\nmodel name\t: <A & \"B\">\n");
    if (strcmp(name, "few_descriptors") == 0)
        fake_fail(FAKE_OPEN, 30, FAKE_ALWAYS, EMFILE);
}
