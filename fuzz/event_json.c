#include "components/perf_event/event_json.h"
#include "fuzz.h"
#include "papi.h"

static int define(void *context, const struct json_event *event)
{
    (void)context;
    if (*event->name == '\0' || strlen(event->name) >= PAPI_MAX_STR_LEN || !event->description ||
        event->field_count > EVENT_JSON_MAX_FIELDS)
        abort();
    return PAPI_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);

    event_json_parse("/nonexistent/input", text,
                     &(struct json_reader){define, fuzz_complain, NULL});
    free(text);
    return 0;
}
