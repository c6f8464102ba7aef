/* Software-defined events: a library shows its own counters to any program that uses PAPI.
 * Link with -lsde; libpapi is not needed. Every function may be called from any thread. */
#ifndef PAPI_SDE_LIB_H
#define PAPI_SDE_LIB_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define PAPI_SDE_VERSION_NUMBER(major, minor) (((major) << 16) | (minor))
#define PAPI_SDE_VERSION PAPI_SDE_VERSION_NUMBER(1, 0)

/* A mode is one of the first pair ORed with one of the second. */
#define PAPI_SDE_RO 0x00
#define PAPI_SDE_RW 0x01      /* PAPI_write may set it. */
#define PAPI_SDE_DELTA 0x00   /* Reads give the change since PAPI_start or PAPI_reset. */
#define PAPI_SDE_INSTANT 0x10 /* Reads give the value itself. */

/* Types. */
#define PAPI_SDE_long_long 0x0
#define PAPI_SDE_int 0x1
#define PAPI_SDE_double 0x2
#define PAPI_SDE_float 0x3

/* How a group combines its members. */
#define PAPI_SDE_SUM 0x0
#define PAPI_SDE_MAX 0x1
#define PAPI_SDE_MIN 0x2

/* Results, equal to PAPI's codes of the same names. */
#define SDE_OK 0
#define SDE_EINVAL (-1)
#define SDE_ENOMEM (-2)
#define SDE_ECMP (-4)
#define SDE_ENOEVNT (-7)
#define SDE_EMISC (-14)

/* Other names for the same functions and table members. */
#define register_fp_counter register_counter_cb
#define destroy_counter unregister_counter
#define destroy_counting_set unregister_counter
#define papi_sde_register_fp_counter papi_sde_register_counter_cb
#define papi_sde_destroy_counter papi_sde_unregister_counter
#define papi_sde_destroy_counting_set papi_sde_unregister_counter

/* For the reader: what a `long long` from PAPI_read holds. A float event is read as a double. */
#define GET_FLOAT_SDE(value) (*(float *)&(value))
#define GET_DOUBLE_SDE(value) (*(double *)&(value))
#define GET_SDE_RECORDER_ADDRESS(value, type) ((type *)(intptr_t)(value))

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps the hook visible in a library built with -fvisibility=hidden. */
#pragma GCC visibility push(default)

typedef void *papi_handle_t;
typedef long long (*papi_sde_fptr_t)(void *);
typedef int (*papi_sde_cmpr_fptr_t)(void *);

/* A counting set is read as a list of these. The reader frees each node and its `ptr`. */
typedef struct cset_list_object_s {
    uint32_t count;
    uint32_t type_id;
    size_t type_size;
    void *ptr;
    struct cset_list_object_s *next;
} cset_list_object_t;

/* The library's events are named "sde:::LIBRARY::EVENT". One name always gives the same handle. */
papi_handle_t papi_sde_init(const char *library_name);
/* Unregisters all of the library's events. */
int papi_sde_shutdown(papi_handle_t library);

/* A variable of the library's, which must live until it is unregistered. */
int papi_sde_register_counter(papi_handle_t library, const char *name, int mode, int type,
                              void *variable);
/* A function that is called at each read. It returns a double or a float as its bit pattern, and
 * must not register or unregister events. */
int papi_sde_register_counter_cb(papi_handle_t library, const char *name, int mode, int type,
                                 papi_sde_fptr_t callback, void *argument);
/* For events of every form. When it returns, no reader is using the variable or the callback. */
int papi_sde_unregister_counter(papi_handle_t library, const char *name);
int papi_sde_describe_counter(papi_handle_t library, const char *name, const char *description);
/* Makes the group if it is new. A member is a counter of any form, or another group. */
int papi_sde_add_counter_to_group(papi_handle_t library, const char *name, const char *group_name,
                                  uint32_t operation);
/* The handle of a created counter, a recorder or a counting set; NULL if there is none. */
void *papi_sde_get_counter_handle(papi_handle_t library, const char *name);

/* A counter that libsde keeps, atomically. Here and below the last argument may be NULL. */
int papi_sde_create_counter(papi_handle_t library, const char *name, int mode, void **counter);
int papi_sde_inc_counter(void *counter, long long increment);
int papi_sde_reset_counter(void *counter);

/* A series of values. It comes with the event NAME:CNT and, if `compare` isn't NULL, with
 * NAME:MIN, :Q1, :MED, :Q3 and :MAX. */
int papi_sde_create_recorder(papi_handle_t library, const char *name, size_t value_size,
                             int (*compare)(const void *, const void *), void **recorder);
int papi_sde_record(void *recorder, size_t value_size, const void *value);
int papi_sde_reset_recorder(void *recorder);

int papi_sde_compare_long_long(const void *left, const void *right);
int papi_sde_compare_int(const void *left, const void *right);
int papi_sde_compare_double(const void *left, const void *right);
int papi_sde_compare_float(const void *left, const void *right);

/* A multiset. Two elements are the same if their type ids and first `key_size` bytes are. */
int papi_sde_create_counting_set(papi_handle_t library, const char *name, void **set);
int papi_sde_counting_set_insert(void *set, size_t element_size, size_t key_size,
                                 const void *element, uint32_t type_id);
int papi_sde_counting_set_remove(void *set, size_t key_size, const void *element, uint32_t type_id);

typedef struct papi_sde_fptr_struct_s {
    papi_handle_t (*init)(const char *);
    int (*shutdown)(papi_handle_t);
    int (*register_counter)(papi_handle_t, const char *, int, int, void *);
    int (*register_counter_cb)(papi_handle_t, const char *, int, int, papi_sde_fptr_t, void *);
    int (*unregister_counter)(papi_handle_t, const char *);
    int (*describe_counter)(papi_handle_t, const char *, const char *);
    int (*add_counter_to_group)(papi_handle_t, const char *, const char *, uint32_t);
    int (*create_counter)(papi_handle_t, const char *, int, void **);
    int (*inc_counter)(void *, long long);
    int (*create_recorder)(papi_handle_t, const char *, size_t, int (*)(const void *, const void *),
                           void **);
    int (*create_counting_set)(papi_handle_t, const char *, void **);
    int (*counting_set_insert)(void *, size_t, size_t, const void *, uint32_t);
    int (*counting_set_remove)(void *, size_t, const void *, uint32_t);
    int (*record)(void *, size_t, const void *);
    int (*reset_recorder)(void *);
    int (*reset_counter)(void *);
    void *(*get_counter_handle)(papi_handle_t, const char *);
} papi_sde_fptr_struct_t;

/* The library defines this, so that `papi_native_avail -sde FILE` can list its events. */
papi_handle_t papi_sde_hook_list_events(papi_sde_fptr_struct_t *functions);

#define POPULATE_SDE_FPTR_STRUCT(table)                               \
    do {                                                              \
        (table).init = papi_sde_init;                                 \
        (table).shutdown = papi_sde_shutdown;                         \
        (table).register_counter = papi_sde_register_counter;         \
        (table).register_counter_cb = papi_sde_register_counter_cb;   \
        (table).unregister_counter = papi_sde_unregister_counter;     \
        (table).describe_counter = papi_sde_describe_counter;         \
        (table).add_counter_to_group = papi_sde_add_counter_to_group; \
        (table).create_counter = papi_sde_create_counter;             \
        (table).inc_counter = papi_sde_inc_counter;                   \
        (table).create_recorder = papi_sde_create_recorder;           \
        (table).create_counting_set = papi_sde_create_counting_set;   \
        (table).counting_set_insert = papi_sde_counting_set_insert;   \
        (table).counting_set_remove = papi_sde_counting_set_remove;   \
        (table).record = papi_sde_record;                             \
        (table).reset_recorder = papi_sde_reset_recorder;             \
        (table).reset_counter = papi_sde_reset_counter;               \
        (table).get_counter_handle = papi_sde_get_counter_handle;     \
    } while (0)

/* papi_sde_init sets these if PAPI_SDE_VERBOSE and PAPI_SDE_DEBUG are in the environment. With the
 * first, each call that fails says why on stderr. */
extern int _sde_be_verbose;
extern int _sde_debug;

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#define SDEDBG(...) ((void)(_sde_debug && fprintf(stderr, __VA_ARGS__)))

__attribute__((format(printf, 1, 2))) static inline void SDE_ERROR(const char *format, ...)
{
    char text[512];
    va_list arguments;

    if (!_sde_be_verbose)
        return;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "libsde: %s\n", text);
}

#endif
