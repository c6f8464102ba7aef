/* The reader of numbers in sysfs and procfs files. */
#include "fuzz.h"

#include "components/shared/number_file.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct wanted_number wanted[] = {{.key = ""}, {.key = "cpu", .column = 7}, {.key = "lo"}};
    const int descriptor = memfd_create("input", 0);

    if (write(descriptor, data, size) != (ssize_t)size ||
        !number_file_read(descriptor, wanted, sizeof wanted / sizeof *wanted))
        abort();
    close(descriptor);
    return 0;
}
