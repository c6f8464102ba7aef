/* Compiled as each dialect of C and C++. It includes nothing but our headers, and uses what
 * programs expect to get through them. */
#include <papi.h>

#pragma GCC diagnostic ignored "-Wlong-long" /* Only papi.h promises silence about it. */
#include <papix.h>

/* A second inclusion is harmless. */
#include <papiStdEventDefs.h>

int use_the_headers(int code);

int use_the_headers(int code)
{
    static const int table[] = {PAPI_TOT_INS, PAPI_VER_CURRENT, INT_MAX, SIGINT};
    PAPI_option_t option;
    pid_t task = 1;

    option.attach.tid = (unsigned long)task;
    switch (code) {
    case PAPI_TOT_CYC:
        return IS_PRESET(code) && !IS_NATIVE(code) && !IS_USER_DEFINED(code);
    default:
        return PAPI_set_opt(PAPI_ATTACH, &option) + *PAPIX_last_error() + table[code & 3];
    }
}
