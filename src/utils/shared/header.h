/* The block about the library and the machine that opens each listing. */
#ifndef PAPILLON_UTILS_SHARED_HEADER_H
#define PAPILLON_UTILS_SHARED_HEADER_H

#include <jansson.h>
#include <papi.h>

/* The next four initialise the library if need be, and end the program on a failure. */
const PAPI_hw_info_t *require_hardware_info(void);
const PAPI_component_info_t *require_component_info(int component);

/* The title, and "label : value" lines between two rules. */
void header_print(const char *title);

/* The same facts as an object, to which a program adds its list. */
json_t *header_json(void);

/* A line of 80 such characters. */
void print_rule(char character);

#endif
