#include "regions/shared/runs.h"

#include "counting/shared/sets.h"
#include "counting/shared/work.h"
#include "support/files.h"

#include <err.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

enum { MAX_SCENARIOS = 64 };

static struct {
    const char *name;
    void (*body)(void);
} scenarios[MAX_SCENARIOS];
static size_t scenario_count;
static char *root;
static json_t *documents;

long scenario_number;
struct program_result last;
json_t *report;

void scenario_add(const char *name, void (*body)(void))
{
    if (scenario_count == MAX_SCENARIOS)
        errx(EXIT_FAILURE, "more than %d scenarios", MAX_SCENARIOS);
    scenarios[scenario_count].name = name;
    scenarios[scenario_count++].body = body;
}

void enter_empty_directory(void)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/case-XXXXXX", root);
    assert_non_null(mkdtemp(path));
    assert_equal(chdir(path), 0);
    json_array_clear(documents);
    report = NULL;
}

void expect(int status, const char *format, ...)
{
    char command[4096];
    va_list arguments;

    va_start(arguments, format);
    assert_between(vsnprintf(command, sizeof command, format, arguments), 1, sizeof command - 1);
    va_end(arguments);
    program_result_free(&last);
    last = run_program((const char *[]){"sh", "-c", command, NULL});
    if (last.status != status)
        fail_test("status %d, not %d: %s\n%.400s%.400s", last.status, status, command, last.err,
                  last.out);
}

void need_program(const char *name)
{
    expect(0, "command -v %s || true", name);
    if (*last.out == '\0')
        skip();
}

size_t occurrences(const char *text, const char *part)
{
    size_t count = 0;

    for (; (text = strstr(text, part)); text += strlen(part))
        count++;
    return count;
}

json_t *parsed(const char *text)
{
    json_error_t error;
    json_t *document = json_loads(text, JSON_REJECT_DUPLICATES, &error);

    if (!document)
        fail_test("line %d: %s: %.400s", error.line, error.text, text);
    json_array_append_new(documents, document);
    return document;
}

json_t *parsed_file(const char *path)
{
    char *text = read_file(path);
    json_t *document = parsed(text);

    free(text);
    return document;
}

json_t *json_at(json_t *document, const char *path)
{
    for (size_t length; *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        document = json_is_array(document) ? json_array_get(document, strtoul(path, NULL, 10))
                                           : json_object_getn(document, path, length);
    }
    return document;
}

double number_at(json_t *document, const char *path)
{
    const json_t *value = json_at(document, path);

    return json_is_number(value)    ? json_number_value(value)
           : json_is_boolean(value) ? json_is_true(value)
           : json_is_string(value)  ? strtod(json_string_value(value), NULL)
                                    : NAN;
}

const char *text_at(json_t *document, const char *path)
{
    const char *text = json_string_value(json_at(document, path));

    return text ? text : "(no text)";
}

void load_report(const char *arguments)
{
    expect(0, "papi_report --json %s; echo \"status $?\" >&2", arguments);
    report = parsed(last.out);
    assert_contains(last.err, json_is_true(json_at(report, "complete")) ? "status 0" : "status 1");
}

static json_t *find_child(const json_t *parent, const char *name, size_t length)
{
    size_t index;
    json_t *region;

    json_array_foreach (json_at(report, "regions"), index, region)
        if (json_equal(json_at(region, "parent"), parent) &&
            strlen(text_at(region, "name")) == length &&
            strncmp(text_at(region, "name"), name, length) == 0)
            return region;
    return NULL;
}

json_t *region_at(const char *path)
{
    json_t *region = NULL;
    size_t length;

    for (const char *name = path; *name; name += length + (name[length] == '/')) {
        length = strcspn(name, "/");
        region = find_child(region ? json_at(region, "id") : json_null(), name, length);
        if (!region)
            fail_test("the report has no region %s", path);
    }
    return region;
}

double field(const char *region, const char *name)
{
    return number_at(region_at(region), name);
}

json_t *figure_at(const char *region, const char *quantity)
{
    json_t *row = region_at(region);
    json_t *count = json_object_get(json_at(row, "counts"), quantity);

    return strcmp(quantity, "time") == 0 ? json_at(row, "time")
           : count                       ? count
                                         : json_object_get(json_at(row, "metrics"), quantity);
}

double figure(const char *region, const char *quantity, const char *part)
{
    return number_at(figure_at(region, quantity), part);
}

bool has_note(const char *part)
{
    size_t index;
    json_t *note;

    json_array_foreach (json_at(report, "notes"), index, note)
        if (strstr(text_at(note, "text"), part))
            return true;
    return false;
}

static int play(int argc, char **argv)
{
    setenv("CMOCKA_TEST_ABORT", "1", 1); /* Else a failed assertion says nothing. */
    scenario_number = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    for (size_t i = 0; argc > 1 && i < scenario_count; i++)
        if (strcmp(scenarios[i].name, argv[1]) == 0) {
            scenarios[i].body();
            return EXIT_SUCCESS;
        }
    errx(EXIT_FAILURE, "there is no such scenario");
}

/* The tests may themselves run in a batch job, or in a shell that was set up to measure. */
static void clean_environment(void)
{
    static const char *const prefixes[] = {"PAPI_",  "OMPI_COMM_", "PMI_",   "PMIX_",
                                           "SLURM_", "ALPS_",      "PALS_",  "MV2_",
                                           "FLUX_",  "I_MPI_",     "COLUMNS"};

    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        for (char **entry = environ; *entry;) {
            char name[256];

            snprintf(name, sizeof name, "%.*s", (int)strcspn(*entry, "="), *entry);
            if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0 && getenv(name))
                unsetenv(name);
            else
                entry++;
        }
}

int main(int argc, char **argv)
{
    char self[PATH_MAX];
    char *path;

    if (strcmp(program_invocation_short_name, "play") == 0)
        return play(argc, argv);
    root = make_temporary_directory();
    if (!realpath("/proc/self/exe", self) || chdir(root) != 0 || symlink(self, "play") != 0 ||
        asprintf(&path, "%s:%s:%s", root, PROGRAMS, getenv("PATH")) < 0)
        err(EXIT_FAILURE, "can't prepare %s", root);
    setenv("PATH", path, 1);
    free(path);
    clean_environment();
    documents = json_array();

    const int status = cases_run(argc, argv);

    json_decref(documents);
    program_result_free(&last);
    remove_temporary_directory(root);
    return status;
}

void region_of_faults(const char *name, size_t pages)
{
    begin(name);
    touch_pages(pages);
    end(name);
}

void count_faults_of(const char *command)
{
    need_counters();
    expect(0, "export PAPI_EVENTS=" FAULTS "; %s", command);
    assert_string_equal(last.err, "");
    load_report("");
}
