#include "regions/event_list.h"

#include "fuzz.h"
#include "papi.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    struct event_list list;

    if (event_list_parse(text, &list) == PAPI_OK)
        for (size_t i = 0; i < list.count; i++)
            if (*list.items[i].name == '\0' || strpbrk(list.items[i].name, "\r\n\""))
                abort();
    event_list_free(&list);
    free(text);
    return 0;
}
