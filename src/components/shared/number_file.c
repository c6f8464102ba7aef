#include "components/shared/number_file.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Only the start of a longer line is looked at. */
enum { CHUNK_SIZE = 4096, LINE_SIZE = 512 };

static _Atomic uint64_t bytes_read;
static _Atomic uint64_t read_calls;

uint64_t number_file_bytes_read(void)
{
    return bytes_read;
}

uint64_t number_file_read_calls(void)
{
    return read_calls;
}

static ssize_t read_chunk(int descriptor, char *chunk, off_t offset)
{
    ssize_t length;

    do {
        length = pread(descriptor, chunk, CHUNK_SIZE, offset);
        read_calls++;
    } while (length < 0 && errno == EINTR);
    if (length > 0)
        bytes_read += (uint64_t)length;
    return length;
}

static bool take_number(const char *line, struct wanted_number *wanted)
{
    static const char blanks[] = " \t";
    const size_t key_length = strlen(wanted->key);
    const char *word = line + strspn(line, blanks);
    char *end;

    if (key_length > 0) {
        if (strcspn(word, " \t:") != key_length || memcmp(word, wanted->key, key_length) != 0)
            return false;
        word += key_length + (word[key_length] == ':');
    }
    for (unsigned i = 0; i < wanted->column; i++) {
        word += strspn(word, blanks);
        word += strcspn(word, blanks);
    }
    errno = 0;
    wanted->value = strtoull(word, &end, 10);
    return errno == 0 && end != word && strchr(blanks, *end);
}

/* Returns how many of the numbers are still missing. */
static size_t take_from_line(const char *line, struct wanted_number *wanted, size_t count)
{
    size_t missing = 0;

    for (size_t i = 0; i < count; i++) {
        if (!wanted[i].is_found)
            wanted[i].is_found = take_number(line, &wanted[i]);
        missing += !wanted[i].is_found;
    }
    return missing;
}

bool number_file_read(int descriptor, struct wanted_number *wanted, size_t count)
{
    char chunk[CHUNK_SIZE];
    char line[LINE_SIZE];
    size_t used = 0;
    ssize_t length;

    for (off_t offset = 0; (length = read_chunk(descriptor, chunk, offset)) > 0; offset += length) {
        for (ssize_t i = 0; i < length; i++) {
            if (chunk[i] != '\n') {
                if (used < LINE_SIZE - 1)
                    line[used++] = chunk[i];
                else
                    line[used - 1] = '~'; /* Spoils a number that was cut. */
                continue;
            }
            line[used] = '\0';
            used = 0;
            if (take_from_line(line, wanted, count) == 0)
                return true;
        }
    }
    if (length < 0)
        return false;
    line[used] = '\0';
    take_from_line(line, wanted, count);
    return true;
}
