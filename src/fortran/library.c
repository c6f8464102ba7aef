/* The library, its threads and its locks. */
#include "fortran/inheritance.h"
#include "fortran/routine.h"

PAPIF(library_init, LIBRARY_INIT, int *check)
{
    *check = PAPI_library_init(*check);
}

PAPIF(is_initialized, IS_INITIALIZED, int *level)
{
    *level = PAPI_is_initialized();
}

PAPIF(shutdown, SHUTDOWN, void)
{
    inheritance_forget();
    PAPI_shutdown();
}

PAPIF(perror, PERROR, const char *message, string_length message_length)
{
    struct c_string string;

    PAPI_perror(c_string_make(&string, message, message_length));
    c_string_free(&string);
}

PAPIF(set_debug, SET_DEBUG, const int *level, int *check)
{
    *check = PAPI_set_debug(*level);
}

PAPIF(thread_init, THREAD_INIT, unsigned long (*id_function)(void), int *check)
{
    *check = PAPI_thread_init(id_function);
}

PAPIF(thread_id, THREAD_ID, unsigned long *id)
{
    *id = PAPI_thread_id();
}

PAPIF(register_thread, REGISTER_THREAD, int *check)
{
    *check = PAPI_register_thread();
}

PAPIF(unregister_thread, UNREGISTER_THREAD, int *check)
{
    *check = PAPI_unregister_thread();
}

/* PAPI exports this misspelling too. */
PAPIF(unregster_thread, UNREGSTER_THREAD, int *check)
{
    *check = PAPI_unregister_thread();
}

PAPIF(lock, LOCK, const int *lock, int *check)
{
    *check = PAPI_lock(*lock);
}

PAPIF(unlock, UNLOCK, const int *lock, int *check)
{
    *check = PAPI_unlock(*lock);
}

PAPIXF(last_error, LAST_ERROR, char *text, string_length text_length)
{
    assign_string(text, text_length, PAPIX_last_error());
}
