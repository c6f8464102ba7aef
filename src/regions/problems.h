/* What went wrong with the regions. Each sentence is said once, and kept for the report. */
#ifndef PAPILLON_REGIONS_PROBLEMS_H
#define PAPILLON_REGIONS_PROBLEMS_H

#include <jansson.h>
#include <stdbool.h>

void problem(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* Keeps the sentence; it goes to stderr only if `is_said`. */
void problem_record(const char *sentence, bool is_said);

/* A new array of the sentences so far. */
json_t *problems_list(void);

void problems_forget(void);

#endif
