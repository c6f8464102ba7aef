/* Event sets and counting. */
#include "fortran/inheritance.h"
#include "fortran/routine.h"

PAPIF(create_eventset, CREATE_EVENTSET, int *set, int *check)
{
    *check = PAPI_create_eventset(set);
}

PAPIF(cleanup_eventset, CLEANUP_EVENTSET, const int *set, int *check)
{
    *check = PAPI_cleanup_eventset(*set);
}

PAPIF(destroy_eventset, DESTROY_EVENTSET, int *set, int *check)
{
    *check = PAPI_destroy_eventset(set);
}

PAPIF(assign_eventset_component, ASSIGN_EVENTSET_COMPONENT, const int *set, const int *component,
      int *check)
{
    *check = PAPI_assign_eventset_component(*set, *component);
}

PAPIF(add_event, ADD_EVENT, const int *set, const int *code, int *check)
{
    *check = PAPI_add_event(*set, *code);
}

PAPIF(add_events, ADD_EVENTS, const int *set, int *codes, const int *count, int *check)
{
    *check = PAPI_add_events(*set, codes, *count);
}

PAPIF(add_named_event, ADD_NAMED_EVENT, const int *set, const char *name, int *check,
      string_length name_length)
{
    *check = call_with_set_and_string(PAPI_add_named_event, *set, name, name_length);
}

PAPIF(remove_event, REMOVE_EVENT, const int *set, const int *code, int *check)
{
    *check = PAPI_remove_event(*set, *code);
}

PAPIF(remove_events, REMOVE_EVENTS, const int *set, int *codes, const int *count, int *check)
{
    *check = PAPI_remove_events(*set, codes, *count);
}

PAPIF(remove_named_event, REMOVE_NAMED_EVENT, const int *set, const char *name, int *check,
      string_length name_length)
{
    *check = call_with_set_and_string(PAPI_remove_named_event, *set, name, name_length);
}

PAPIF(list_events, LIST_EVENTS, const int *set, int *codes, int *count, int *check)
{
    *check = PAPI_list_events(*set, codes, count);
}

PAPIF(num_events, NUM_EVENTS, const int *set, int *count)
{
    *count = PAPI_num_events(*set);
}

PAPIF(state, STATE, const int *set, int *state, int *check)
{
    *check = PAPI_state(*set, state);
}

PAPIF(start, START, const int *set, int *check)
{
    const int result = inheritance_apply(*set);

    *check = result == PAPI_OK ? PAPI_start(*set) : result;
}

PAPIF(stop, STOP, const int *set, long long *values, int *check)
{
    *check = PAPI_stop(*set, values);
}

PAPIF(read, READ, const int *set, long long *values, int *check)
{
    *check = PAPI_read(*set, values);
}

PAPIF(read_ts, READ_TS, const int *set, long long *values, long long *cycles, int *check)
{
    *check = PAPI_read_ts(*set, values, cycles);
}

PAPIF(accum, ACCUM, const int *set, long long *values, int *check)
{
    *check = PAPI_accum(*set, values);
}

PAPIF(reset, RESET, const int *set, int *check)
{
    *check = PAPI_reset(*set);
}

PAPIF(write, WRITE, const int *set, long long *values, int *check)
{
    *check = PAPI_write(*set, values);
}

PAPIXF(read, READ, const int *set, long long *values, PAPIX_quality_t *quality, int *check)
{
    *check = PAPIX_read(*set, values, quality);
}
