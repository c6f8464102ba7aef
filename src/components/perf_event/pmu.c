#include "components/perf_event/pmu.h"

#include "os/error.h"
#include "os/sysfile.h"
#include "papi.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { TERMS_SIZE = 256 };

struct format_search {
    const char *pmu;
    char place[PMU_NAME_SIZE];
    int shortage;
};

static const char *find_format(void *context, const char *name)
{
    struct format_search *search = context;

    if (sysfile_text(search->place, sizeof search->place, PMU_FOLDER "/%s/format/%s", search->pmu,
                     name))
        return search->place;
    search->shortage = sysfile_shortage();
    return NULL;
}

/* Reads the terms that one of the PMU's named events stands for. */
static int read_event(const char *pmu, const char *name, const char *end, char terms[TERMS_SIZE])
{
    struct name_list events;
    const size_t length = (size_t)(end - name);
    bool found = false;

    if (sysfile_list(&events, PMU_FOLDER "/%s/events", pmu)) {
        size_t i = 0;

        while (i < events.count &&
               (strncasecmp(events.names[i], name, length) != 0 || events.names[i][length] != '\0'))
            i++;

        const bool is_listed = i < events.count && pmu_is_event_file(events.names[i]);

        found = is_listed &&
                sysfile_text(terms, TERMS_SIZE, PMU_FOLDER "/%s/events/%s", pmu, events.names[i]);
        name_list_free(&events);
        if (found || !is_listed)
            return found ? PAPI_OK : PAPI_ENOEVNT;
    }

    const int shortage = sysfile_shortage();

    return shortage != PAPI_OK ? shortage : PAPI_ENOEVNT;
}

static int store_terms(const char *pmu, const char *terms, const char *end, bool may_name_events,
                       struct perf_code *code);

static int store_term(const char *pmu, const char *term, const char *end, bool may_name_events,
                      struct perf_code *code)
{
    struct format_search search = {.pmu = pmu};
    char event[TERMS_SIZE];

    /* perf's label for an event, and a value that the user must supply in a later term. */
    if (strncasecmp(term, "name=", 5) == 0 || (!may_name_events && end[-1] == '?'))
        return PAPI_OK;

    int status = bit_field_store_term(code->config, term, end, find_format, &search);

    if (search.shortage != PAPI_OK)
        return fail_with(search.shortage,
                         "the format of the PMU %s can't be read for lack of "
                         "descriptors or memory; raise the limit (ulimit -n)",
                         pmu);
    if (status != PAPI_EATTR)
        return status;
    if (!may_name_events || memchr(term, '=', (size_t)(end - term)))
        return fail_with(PAPI_EATTR, "%s in the PMU %s; see " PMU_FOLDER "/%s/format", error_text(),
                         pmu, pmu);
    status = read_event(pmu, term, end, event);
    if (status == PAPI_ENOEVNT)
        return fail_with(status, "the PMU %s has no event \"%.*s\"", pmu, (int)(end - term), term);
    return status != PAPI_OK ? status : store_terms(pmu, event, event + strlen(event), false, code);
}

static int store_terms(const char *pmu, const char *terms, const char *end, bool may_name_events,
                       struct perf_code *code)
{
    int status = PAPI_OK;

    while (terms < end && status == PAPI_OK) {
        const char *comma = memchr(terms, ',', (size_t)(end - terms));
        const char *term_end = comma ? comma : end;

        while (terms < term_end && isspace((unsigned char)*terms))
            terms++;
        while (term_end > terms && isspace((unsigned char)term_end[-1]))
            term_end--;
        if (terms < term_end)
            status = store_term(pmu, terms, term_end, may_name_events, code);
        terms = comma ? comma + 1 : end;
    }
    return status;
}

int pmu_encode(const char *pmu, const char *terms, const char *end, struct perf_code *code)
{
    long long type;

    if (!sysfile_number(&type, PMU_FOLDER "/%s/type", pmu)) {
        const int shortage = sysfile_shortage();

        return shortage != PAPI_OK
                   ? shortage
                   : fail_with(PAPI_ENOEVNT, "the kernel has no PMU \"%s\"; see " PMU_FOLDER, pmu);
    }
    *code = (struct perf_code){.type = (uint32_t)type};
    return store_terms(pmu, terms, end, true, code);
}

bool pmu_is_event_file(const char *name)
{
    return strchr(name, '.') == NULL;
}

bool pmu_is_uncore(const char *pmu)
{
    char cpus[8];

    return sysfile_text(cpus, sizeof cpus, PMU_FOLDER "/%s/cpumask", pmu);
}
