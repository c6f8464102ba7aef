/* Small files and directories under /sys and /proc. On failure errno says why. */
#ifndef PAPILLON_OS_SYSFILE_H
#define PAPILLON_OS_SYSFILE_H

#include <stdbool.h>
#include <stddef.h>

/* Reads the file whose path the format gives, without trailing white space, cut to `size`. */
bool sysfile_text(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Decimal, or hexadecimal after "0x". */
bool sysfile_number(long long *number, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Finds the first line "KEY : value" of a file such as /proc/cpuinfo or /proc/self/status. */
bool sysfile_field(char *value, size_t size, const char *path, const char *key);

struct name_list {
    char **names;
    size_t count;
};

/* A directory's entries without dot files, in natural order (cpu2 before cpu10). */
bool sysfile_list(struct name_list *list, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void name_list_free(struct name_list *list);

/* Call after a failure: an error with its sentence if errno shows a lack of descriptors or memory,
 * which may pass and must not be taken for a missing file; else PAPI_OK. */
int sysfile_shortage(void);

/* Steps through a list such as "0-3,8": gives the next range, or false at the end or a fault. */
bool range_list_next(const char **cursor, unsigned *first, unsigned *last);

bool range_list_has(const char *list, unsigned number);

#endif
