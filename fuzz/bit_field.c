/* The input is a term, such as event=1, and on a second line the place of every field. */
#include "os/bit_field.h"

#include "fuzz.h"

static const char *find_field(void *place, const char *name)
{
    (void)name;
    return place;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    char *end = strchrnul(text, '\n');
    uint64_t config[CONFIG_WORDS] = {0};

    bit_field_store_term(config, text, end, find_field, *end ? end + 1 : NULL);
    free(text);
    return 0;
}
