/* The built-in tables, for the tests that go through all of them. */
#ifndef PAPILLON_PRESETS_LOADED_TABLES_H
#define PAPILLON_PRESETS_LOADED_TABLES_H

#include "presets/table.h"

/* Prints a fault and goes on, so that one run shows them all. */
table_complaint report_fault;

#define report_entry(entry, ...) report_formatted((entry)->file, (entry)->line, __VA_ARGS__)
void report_formatted(const char *file, unsigned line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails the test if a fault was reported since the last call. */
void assert_no_faults(void);

/* Free it with table_free(). */
struct preset_table *load_builtin(const struct table_source *source);

/* Calls `check` for each table that is a CPU's, not only for inclusion; then assert_no_faults(). */
void check_each_cpu(void (*check)(const struct preset_table *table));

/* Whether the entry is of that kind, and neither overridden nor withdrawn. */
bool is_in_force(const struct preset_table *table, const struct table_entry *entry,
                 enum entry_kind kind);

#endif
