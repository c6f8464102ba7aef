/* Devices. */
#include "fortran/routine.h"

#include <stdbool.h>
#include <stddef.h>

/* An integer can't hold a C handle, so Fortran's handle is the type's PAPI_DEV_TYPE_ID__. */
static void *_Atomic handles[PAPI_DEV_TYPE_ID__MAX_NUM];

static void *handle_of(int type)
{
    return type >= 0 && type < PAPI_DEV_TYPE_ID__MAX_NUM ? handles[type] : NULL;
}

union attribute {
    int number;
    unsigned long identifier;
    const char *text;
};

PAPIF(enum_dev_type, ENUM_DEV_TYPE, const int *modifier, int *type, int *check)
{
    void *handle;

    *check = PAPI_enum_dev_type(*modifier, &handle);
    if (*check == PAPI_OK)
        *check = PAPI_get_dev_type_attr(handle, PAPI_DEV_TYPE_ATTR__INT_PAPI_ID, type);
    if (*check == PAPI_OK)
        handles[*type] = handle;
}

PAPIF(get_dev_type_attr, GET_DEV_TYPE_ATTR, const int *type, const int *attribute, int *number,
      char *text, int *check, string_length text_length)
{
    union attribute value;

    *check = PAPI_get_dev_type_attr(handle_of(*type), (PAPI_dev_type_attr_e)*attribute, &value);
    if (*check != PAPI_OK)
        return;
    if (*attribute == PAPI_DEV_TYPE_ATTR__CHAR_NAME ||
        *attribute == PAPI_DEV_TYPE_ATTR__CHAR_STATUS)
        assign_string(text, text_length, value.text);
    else
        *number = value.number;
}

PAPIF(get_dev_attr, GET_DEV_ATTR, const int *type, const int *id, const int *attribute, int *number,
      char *text, int *check, string_length text_length)
{
    const bool is_text = *attribute == PAPI_DEV_ATTR__CPU_CHAR_NAME ||
                         *attribute == PAPI_DEV_ATTR__CUDA_CHAR_DEVICE_NAME ||
                         *attribute == PAPI_DEV_ATTR__ROCM_CHAR_DEVICE_NAME;
    const bool is_identifier =
        *attribute == PAPI_DEV_ATTR__CUDA_ULONG_UID || *attribute == PAPI_DEV_ATTR__ROCM_ULONG_UID;
    union attribute value;

    *check = PAPI_get_dev_attr(handle_of(*type), *id, (PAPI_dev_attr_e)*attribute, &value);
    if (*check != PAPI_OK)
        return;
    if (is_text)
        assign_string(text, text_length, value.text);
    else
        *number = is_identifier ? (int)value.identifier : value.number;
}
