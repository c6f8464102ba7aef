/* What the tests of the two parsers share. */
#ifndef PAPILLON_USER_FILES_FORMATS_H
#define PAPILLON_USER_FILES_FORMATS_H

#include "presets/table.h"
#include "support/random.h"

/* Adds to the transcript, which a test compares with what it expects. */
void transcribe(const char *format, ...) __attribute__((format(printf, 1, 2)));
void transcript_clear(void);
const char *transcript(void);

/* Transcribes "!LINE cause\n". */
table_complaint transcribe_complaint;

/* Overwrites a few bytes with ones from `alphabet`, or with ones that are not ASCII. */
void damage(struct random *random, char *victim, const char *alphabet);

int run_csv_tests(void);
int run_json_tests(void);

#endif
