/* Regions. */
#include "fortran/routine.h"

PAPIF(hl_region_begin, HL_REGION_BEGIN, const char *region, int *check, string_length region_length)
{
    *check = call_with_string(PAPI_hl_region_begin, region, region_length);
}

PAPIF(hl_read, HL_READ, const char *region, int *check, string_length region_length)
{
    *check = call_with_string(PAPI_hl_read, region, region_length);
}

PAPIF(hl_region_end, HL_REGION_END, const char *region, int *check, string_length region_length)
{
    *check = call_with_string(PAPI_hl_region_end, region, region_length);
}

PAPIF(hl_stop, HL_STOP, int *check)
{
    *check = PAPI_hl_stop();
}
