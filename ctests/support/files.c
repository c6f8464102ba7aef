#include "support/files.h"

#include "support/testing.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

char *make_temporary_directory(void)
{
    const char *parent = getenv("TMPDIR");
    char *path;

    if (asprintf(&path, "%s/papillon-XXXXXX", parent ? parent : "/tmp") < 0 || !mkdtemp(path))
        fail_test("can't make a temporary directory: %s", strerror(errno));
    return path;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *position)
{
    (void)status, (void)kind, (void)position;
    return remove(path);
}

void remove_tree(const char *path)
{
    if (nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0 && errno != ENOENT)
        fail_test("can't remove %s: %s", path, strerror(errno));
}

void remove_temporary_directory(char *path)
{
    remove_tree(path);
    free(path);
}

void write_file(const char *directory, const char *name, const char *text)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", directory, name);
    for (char *slash = path + strlen(directory) + 1; (slash = strchr(slash, '/')); slash++) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }

    FILE *file = fopen(path, "we");

    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        fail_test("can't write %s: %s", path, strerror(errno));
}

static char *read_and_close(FILE *file)
{
    char *text = NULL;
    size_t length = 0;
    FILE *copy = open_memstream(&text, &length);
    char block[4096];

    assert_non_null(copy);
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        fwrite(block, 1, size, copy);
    fclose(file);
    fclose(copy);
    return text;
}

char *read_file(const char *path)
{
    FILE *file = fopen(path, "re");

    if (!file)
        fail_test("can't read %s: %s", path, strerror(errno));
    return read_and_close(file);
}

static FILE *captured;
static int real_stderr = -1;

void capture_stderr_begin(void)
{
    captured = tmpfile();
    if (!captured)
        fail_test("can't make a temporary file: %s", strerror(errno));
    real_stderr = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    dup2(fileno(captured), STDERR_FILENO);
}

char *capture_stderr_end(void)
{
    dup2(real_stderr, STDERR_FILENO);
    close(real_stderr);
    rewind(captured);
    return read_and_close(captured);
}

size_t count_open_descriptors(void)
{
    DIR *directory = opendir("/proc/self/fd");
    size_t count = 0;

    if (!directory)
        fail_test("can't list /proc/self/fd: %s", strerror(errno));
    for (const struct dirent *entry; (entry = readdir(directory));)
        count += entry->d_name[0] != '.';
    closedir(directory);
    return count - 1; /* Not the listing's own. */
}
