/* Files for tests. Each call fails the test if it can't do its job. */
#ifndef PAPILLON_SUPPORT_FILES_H
#define PAPILLON_SUPPORT_FILES_H

#include <stddef.h>

/* Makes an empty directory under TMPDIR. remove_temporary_directory() also frees the name. */
char *make_temporary_directory(void);
void remove_temporary_directory(char *path);

/* Removes a file or a whole tree, if it is there. */
void remove_tree(const char *path);

/* Writes DIRECTORY/NAME, and makes the directories in NAME. */
void write_file(const char *directory, const char *name, const char *text);

/* The caller frees the text. */
char *read_file(const char *path);

/* Collects what the process writes to stderr in between. The caller frees the text. */
void capture_stderr_begin(void);
char *capture_stderr_end(void);

size_t count_open_descriptors(void);

#endif
