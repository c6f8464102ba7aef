/* Fields of perf_event_attr's config words, in sysfs's notation: "config:0-7,32-35". */
#ifndef PAPILLON_OS_BIT_FIELD_H
#define PAPILLON_OS_BIT_FIELD_H

#include <stdbool.h>
#include <stdint.h>

enum { CONFIG_WORDS = 3 }; /* config, config1 and config2 */

/* Where the field `name` lies, or NULL if it is unknown. */
typedef const char *field_finder(void *context, const char *name);

/* Stores a value in the field at `place`, replacing what was there. */
int bit_field_store(uint64_t config[CONFIG_WORDS], const char *name, const char *place,
                    uint64_t value);

/* Stores one term, "NAME=VALUE" or just "NAME" for 1, whose name may also be that of a whole
 * word. The term ends at `end`. PAPI_EATTR if the name is unknown. */
int bit_field_store_term(uint64_t config[CONFIG_WORDS], const char *term, const char *end,
                         field_finder *find, void *context);

/* Decimal, or hexadecimal after "0x". The number must fill the text up to `end`. */
bool parse_unsigned(const char *text, const char *end, uint64_t *value);

#endif
