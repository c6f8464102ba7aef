#include "utils/validate/findings.h"

#include "utils/shared/program.h"
#include "utils/shared/wrap.h"

#include <papix.h>
#include <stdio.h>

static const char *const verdict_names[] = {[VERDICT_UNCHECKED] = "unchecked",
                                            [VERDICT_PASS] = "pass",
                                            [VERDICT_ZERO] = "zero",
                                            [VERDICT_WRONG] = "wrong"};

static const char *const origin_names[] = {[PAPIX_ORIGIN_MACHINE] = "machine",
                                           [PAPIX_ORIGIN_EXACT] = "exact",
                                           [PAPIX_ORIGIN_MODELLED] = "modelled"};

void finding_add(struct finding *finding, const struct trial *trial)
{
    finding->trials = program_check_memory(
        reallocarray(finding->trials, finding->trial_count + 1, sizeof *finding->trials));
    finding->trials[finding->trial_count++] = *trial;
}

void findings_free(struct findings *findings)
{
    for (size_t i = 0; i < PRESET_COUNT; i++)
        free(findings->presets[i].trials);
}

/* The first of the worst trials, or NULL if none shows anything. */
static const struct trial *deciding_trial(const struct finding *finding)
{
    const struct trial *deciding = NULL;

    for (size_t i = 0; i < finding->trial_count; i++) {
        const struct trial *trial = &finding->trials[i];

        /* A dead counter would pass this one too. */
        if (trial->verdict == VERDICT_PASS && trial->expected == 0)
            continue;
        if (!deciding || trial->verdict > deciding->verdict)
            deciding = trial;
    }
    return deciding;
}

static enum verdict verdict_of(const struct finding *finding)
{
    const struct trial *deciding = deciding_trial(finding);

    return deciding ? deciding->verdict : VERDICT_UNCHECKED;
}

unsigned findings_count(const struct findings *findings, enum verdict verdict)
{
    unsigned count = 0;

    for (size_t i = 0; i < PRESET_COUNT; i++)
        count += findings->presets[i].is_wanted && verdict_of(&findings->presets[i]) == verdict;
    return count;
}

static const char *origin_name(int index)
{
    return origin_names[program_check(PAPIX_event_origin(PAPI_PRESET_MASK | index))];
}

#define ROW "%-13s %-9s %-17s %12s %12s  %s\n"

static void print_trial(int index, const struct trial *trial)
{
    char expected[PAPI_MIN_STR_LEN];
    char measured[PAPI_MIN_STR_LEN];

    snprintf(expected, sizeof expected, "%s%lld", trial->is_lower_bound ? ">= " : "",
             trial->is_lower_bound ? trial->lowest : trial->expected);
    snprintf(measured, sizeof measured, "%lld", trial->measured);
    printf(ROW, preset_list[index].name, origin_name(index), trial->kernel, expected, measured,
           verdict_names[trial->verdict]);
}

static void print_finding(int index, const struct finding *finding, bool every_trial)
{
    const struct trial *deciding = deciding_trial(finding);
    PAPI_event_info_t info;

    for (size_t i = 0; i < finding->trial_count; i++)
        if (every_trial || &finding->trials[i] == deciding)
            print_trial(index, &finding->trials[i]);
    if (!deciding)
        printf(ROW, preset_list[index].name, origin_name(index), "-", "-", "-",
               verdict_names[VERDICT_UNCHECKED]);
    program_check(PAPI_get_event_info(PAPI_PRESET_MASK | index, &info));
    if (verdict_of(finding) == VERDICT_WRONG && info.note[0] != '\0') {
        printf("    ");
        wrap_print(info.note, 4);
    }
}

void findings_print(const struct findings *findings, bool every_trial)
{
    printf(ROW, "Preset", "Origin", "Kernel", "Expected", "Measured", "Verdict");
    for (int i = 0; i < PRESET_COUNT; i++)
        if (findings->presets[i].is_wanted)
            print_finding(i, &findings->presets[i], every_trial);
    printf("\n%u pass, %u wrong, %u stay at zero, %u unchecked.\n",
           findings_count(findings, VERDICT_PASS), findings_count(findings, VERDICT_WRONG),
           findings_count(findings, VERDICT_ZERO), findings_count(findings, VERDICT_UNCHECKED));
}

static json_t *trial_json(const struct trial *trial)
{
    return json_pack("{ss sI sI so sI ss}", "kernel", trial->kernel, "expected", trial->expected,
                     "lowest", trial->lowest, "highest",
                     trial->is_lower_bound ? json_null() : json_integer(trial->highest), "measured",
                     trial->measured, "verdict", verdict_names[trial->verdict]);
}

static void append(json_t *array, json_t *element)
{
    if (json_array_append_new(array, element) != 0)
        program_fail("out of memory");
}

void findings_print_json(const struct findings *findings)
{
    json_t *presets = json_array();

    for (int i = 0; i < PRESET_COUNT; i++) {
        const struct finding *finding = &findings->presets[i];

        if (!finding->is_wanted)
            continue;

        json_t *trials = json_array();

        for (size_t j = 0; j < finding->trial_count; j++)
            append(trials, trial_json(&finding->trials[j]));
        append(presets,
               json_pack("{ss ss ss so}", "name", preset_list[i].name, "origin", origin_name(i),
                         "verdict", verdict_names[verdict_of(finding)], "trials", trials));
    }
    program_print_json(json_pack("{so}", "presets", presets));
}
