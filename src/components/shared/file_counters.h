/* open, close, start and read for events from file_events.h. The files stay open, and a read goes
 * through each of them once. */
#ifndef PAPILLON_COMPONENTS_SHARED_FILE_COUNTERS_H
#define PAPILLON_COMPONENTS_SHARED_FILE_COUNTERS_H

#include "components/shared/file_events.h"

int file_counters_open(const struct counter_request *request, struct counters **opened);
void file_counters_close(struct counters *counters);
int file_counters_start(struct counters *counters);
int file_counters_read(struct counters *counters, struct reading *reading);

/* Ends init(). Fails, and frees the table, if memory ran out, if the table is empty (with the
 * sentence `if_empty`), or if this user can read none of its events. */
int file_counters_check(struct file_events *table, const char *if_empty);

/* Defines NAME_component from a static `struct file_events` and the function that fills it. */
#define FILE_COMPONENT(NAME, table, fill_table, text)                        \
    static void free_table(void)                                             \
    {                                                                        \
        file_events_free(&(table));                                          \
    }                                                                        \
    static int list_table(list_visitor *visit, void *context)                \
    {                                                                        \
        return file_events_list(&(table), visit, context);                   \
    }                                                                        \
    static int resolve_in_table(const char *name, struct counter_spec *spec) \
    {                                                                        \
        return file_events_resolve(&(table), name, spec);                    \
    }                                                                        \
    const struct component NAME##_component = {                              \
        .name = #NAME,                                                       \
        .short_name = #NAME,                                                 \
        .description = (text),                                               \
        .takes_bare_names = true,                                            \
        .init = (fill_table),                                                \
        .fini = free_table,                                                  \
        .list = list_table,                                                  \
        .resolve = resolve_in_table,                                         \
        .open = file_counters_open,                                          \
        .close = file_counters_close,                                        \
        .start = file_counters_start,                                        \
        .read = file_counters_read,                                          \
    }

#endif
