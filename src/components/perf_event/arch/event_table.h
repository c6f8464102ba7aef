/* The back ends' event tables, events/FAMILY.events:
 *
 *     masks SET [optional]                          masks that several events share
 *         NAME VALUE [default] [alone] | Text
 *     models MODEL... [counters=LIST]               who has the events that follow
 *     event NAME CODE [counters=LIST] [masks=SET,SET] [also=NAME] | Text
 *         NAME VALUE [default] [alone] [also=NAME] | Text
 *
 * An event's own masks and each of its sets are a group. A group of which no mask is named takes
 * its defaults; if it has none, that is an error unless it is optional. A mask marked `alone`
 * excludes the others of its group, and Linux refuses one marked `refused`. `also` is libpfm4's
 * name. Other words are the family's own. */
#ifndef PAPILLON_ARCH_EVENT_TABLE_H
#define PAPILLON_ARCH_EVENT_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { EVENT_MAX_GROUPS = 4 };

/* A line of the table. */
struct table_row {
    const char *name;
    uint32_t value;    /* An event's code, or a mask's bits. */
    const char *words; /* What is between the value and the text. */
    const char *description;
};

struct mask_group {
    const struct table_row *masks;
    size_t count;
    bool is_optional;
};

struct table_event {
    const struct table_row *row;
    uint64_t counters;
    struct mask_group groups[EVENT_MAX_GROUPS];
    size_t group_count;
};

struct event_table {
    struct table_event *events;
    size_t count;
    struct table_row *rows;
    char *text;
};

/* Keeps one model's events: none if the text doesn't name it. Free them even after a failure. */
int event_table_parse(struct event_table *table, const char *text, const char *model);
void event_table_free(struct event_table *table);

/* By its name or libpfm4's, in any case; NULL if there is none. */
const struct table_event *event_table_find(const struct event_table *table, const char *name,
                                           size_t length);
const struct table_row *mask_group_find(const struct mask_group *group, const char *name,
                                        size_t length);

/* What follows the word "KEY=" up to the next blank, "" for a bare "KEY", or NULL. */
const char *row_word(const struct table_row *row, const char *key);
uint32_t row_number(const struct table_row *row, const char *key);

#endif
