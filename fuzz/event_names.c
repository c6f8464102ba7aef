/* Native event names: the modifiers, perf's spellings on a hybrid CPU, and each family's masks. */
#include "fuzz.h"

#include "components/perf_event/native.h"
#include "fake/fake_kernel.h"
#include "papi.h"

static const char *const models[] = {"netburst_p", "amd64_k8_revc", "core", "niagara2", "mips_34k"};
static struct backend *backends[sizeof models / sizeof *models];

static void start(void)
{
    fake_boot(&fake_alder_lake);
    if (core_types_find() != PAPI_OK)
        abort();
    for (size_t i = 0; i < sizeof models / sizeof *models; i++)
        if (backend_open(models[i], &backends[i]) != PAPI_OK)
            abort();
}

static void encode_and_place(const struct backend_event *event)
{
    const struct counter_need need = backend_need(event, PAPI_DOM_USER, RULES_HARDWARE);
    struct control_register registers[BACKEND_MAX_REGISTERS];
    struct counter_place place;

    backend_config(event);
    if (!allocator_place(&need, 1, &place) ||
        backend_registers(event, PAPI_DOM_USER, place, registers) == 0)
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *name = fuzz_text(data, size);
    struct counter_spec spec = {.name = name};

    if (!backends[0])
        start();
    perf_resolve(name, &spec);
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        struct backend_event event;

        if (backend_parse(backends[i], name, &event) == PAPI_OK)
            encode_and_place(&event);
    }
    free(name);
    return 0;
}
