#include "os/text_file.h"

#include "os/error.h"
#include "os/sysfile.h"
#include "papi.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int fail_to_read(const char *path)
{
    const int shortage = sysfile_shortage();

    return shortage != PAPI_OK
               ? shortage
               : fail_with(PAPI_ESYS, "%s can't be read: %s", path, errno_text(errno));
}

static int read_all(FILE *file, const char *path, size_t limit, char **text)
{
    size_t length = 0;

    for (size_t capacity = 1 << 14;; capacity *= 2) {
        char *larger = realloc(*text, capacity + 1);

        if (!larger)
            return fail_no_memory();
        *text = larger;
        length += fread(larger + length, 1, capacity - length, file);
        larger[length] = '\0';
        if (ferror(file))
            return fail_to_read(path);
        if (length > limit)
            return fail_with(PAPI_EINVAL, "%s is larger than the limit of %zu KiB", path,
                             limit >> 10);
        if (strlen(larger) != length)
            return fail_with(PAPI_EINVAL, "%s has NUL bytes; save it as UTF-8 text, not UTF-16",
                             path);
        if (length < capacity)
            return PAPI_OK;
    }
}

/* Else a file with these line ends would be one line, and all of it a comment if it starts so. */
static void replace_lone_carriage_returns(char *text)
{
    for (char *next = strchr(text, '\r'); next; next = strchr(next + 1, '\r'))
        if (next[1] != '\n')
            *next = '\n';
}

int text_file_read(const char *path, size_t limit, char **text)
{
    FILE *file = fopen(path, "re");

    *text = NULL;
    if (!file)
        return fail_to_read(path);

    const int status = read_all(file, path, limit, text);

    fclose(file);
    if (status != PAPI_OK) {
        free(*text);
        *text = NULL;
        return status;
    }
    replace_lone_carriage_returns(*text);
    return PAPI_OK;
}

size_t byte_order_mark_length(const char *text)
{
    return strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}
