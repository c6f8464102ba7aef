#include "utils/shared/wrap.h"

#include <stdio.h>
#include <string.h>

enum { SCREEN_WIDTH = 80 };

int wrap_take_line(const char **text, int width)
{
    const char *line = *text;
    int length = (int)strcspn(line, "\n");

    if (length > width) {
        const char *blank = memrchr(line, ' ', (size_t)width + 1);

        length = blank && blank > line ? (int)(blank - line) : width;
    }
    *text = line + length + strspn(line + length, " ");
    *text += **text == '\n';
    return length;
}

void wrap_print(const char *text, int indent)
{
    int margin = 0;

    do {
        const char *line = text;
        const int length = wrap_take_line(&text, SCREEN_WIDTH - indent);

        printf("%*s%.*s\n", margin, "", length, line);
        margin = indent;
    } while (*text);
}
