#include "formats.h"

#include "support/testing.h"

#include <stdio.h>

static char text[1 << 16];
static size_t length;

void transcribe(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    length += (size_t)vsnprintf(text + length, sizeof text - length, format, arguments);
    va_end(arguments);
    assert_true(length < sizeof text);
}

void transcript_clear(void)
{
    length = 0;
    text[0] = '\0';
}

const char *transcript(void)
{
    return text;
}

void transcribe_complaint(void *context, const char *file, unsigned line, const char *cause)
{
    (void)context;
    (void)file;
    transcribe("!%u %s\n", line, cause);
}

void damage(struct random *random, char *victim, const char *alphabet)
{
    for (size_t i = 1 + random_below(random, 3); i > 0; i--)
        victim[random_below(random, strlen(victim))] =
            (char)(random_one_in(random, 10) ? (int)(128 + random_below(random, 128))
                                             : alphabet[random_below(random, strlen(alphabet))]);
}

int main(void)
{
    const int failures = run_csv_tests();

    return failures + run_json_tests();
}
