/* Takes numbers from an open file of words, in one pass, with no lock and no allocation. */
#ifndef PAPILLON_COMPONENTS_SHARED_NUMBER_FILE_H
#define PAPILLON_COMPONENTS_SHARED_NUMBER_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct wanted_number {
    const char *key; /* As in struct file_number. */
    unsigned column;
    bool is_found;
    uint64_t value; /* A negative one in two's complement. */
};

/* False, with errno, if the file can't be read. A number that is not there stays not found. */
bool number_file_read(int descriptor, struct wanted_number *wanted, size_t count);

/* What number_file_read() has added so far to the process's I/O accounting. */
uint64_t number_file_bytes_read(void);
uint64_t number_file_read_calls(void);

#endif
