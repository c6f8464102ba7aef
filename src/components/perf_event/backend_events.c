/* The native events of a CPU whose table names a back end. */
#include "components/perf_event/encoder.h"
#include "os/kernel.h"
#include "papi.h"

static int resolve(const struct core_type *core, const char *name, struct encoding *encoding)
{
    if (!core->backend)
        return PAPI_ENOEVNT;

    const int status = backend_parse(core->backend, name, &encoding->backend_event);

    if (status != PAPI_OK)
        return status;
    encoding->code = (struct perf_code){PERF_TYPE_RAW, {backend_config(&encoding->backend_event)}};
    encoding->is_core = true;
    return PAPI_OK;
}

static int list(const struct core_type *core, list_visitor *visit, void *context)
{
    return core->backend ? backend_list(core->backend, visit, context) : PAPI_OK;
}

const struct encoder backend_encoder = {resolve, list, .lists_untried_events = false};
