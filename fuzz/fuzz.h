/* What libFuzzer calls. */
#ifndef PAPILLON_FUZZ_FUZZ_H
#define PAPILLON_FUZZ_FUZZ_H

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The input as a string on the heap, where a read past its end is caught. The caller frees it. */
static inline char *fuzz_text(const uint8_t *data, size_t size)
{
    char *text = malloc(size + 1);

    if (!text)
        abort();
    memcpy(text, data, size);
    text[size] = '\0';
    return text;
}

/* A parser must name the line and the cause of each fault. */
static inline void fuzz_complain(void *context, const char *file, unsigned line, const char *cause)
{
    (void)context;
    (void)file;
    if (line == 0 || *cause == '\0')
        abort();
}

#endif
