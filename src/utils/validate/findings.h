/* What papi_validate found about each preset, and how it is shown. */
#ifndef PAPILLON_UTILS_VALIDATE_FINDINGS_H
#define PAPILLON_UTILS_VALIDATE_FINDINGS_H

#include "utils/validate/trial.h"

struct finding {
    bool is_wanted;
    struct trial *trials;
    size_t trial_count;
};

/* Indexed as preset_list. */
struct findings {
    struct finding presets[PRESET_COUNT];
};

void finding_add(struct finding *finding, const struct trial *trial);
void findings_free(struct findings *findings);

/* The wanted presets with this verdict: that of their worst trial, but unchecked for one that was
 * only seen to stay at 0. */
unsigned findings_count(const struct findings *findings, enum verdict verdict);

void findings_print(const struct findings *findings, bool every_trial);
void findings_print_json(const struct findings *findings);

#endif
