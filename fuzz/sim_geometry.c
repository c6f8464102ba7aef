/* The first byte chooses the cache and the line size; the rest is the option's text. */
#include "../ctests/sim/usable_machine.h"
#include "fuzz.h"
#include "utils/sim/geometry.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size == 0)
        return 0;

    char *text = fuzz_text(data + 1, size - 1);
    struct geometry geometry = {.line_bytes = 32U * (data[0] / SIM_CACHE_COUNT)};
    struct sim_machine machine;

    if (geometry_parse(&geometry, (enum sim_cache)(data[0] % SIM_CACHE_COUNT), text) == PAPI_OK &&
        geometry_settle(&geometry, NULL, &machine) == PAPI_OK && !is_usable_machine(&machine))
        abort();
    free(text);
    return 0;
}
