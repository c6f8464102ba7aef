/* Prints the count of the event that is named over 1,000 additions, or exits with 2. */
#include <papix.h>
#include <stdio.h>

int main(int argc, char *argv[])
{
    volatile double sum = 0;
    int set = PAPI_NULL;
    long long count;

    if (argc != 2 || PAPI_library_init(PAPI_VER_CURRENT) != (int)PAPI_VER_CURRENT)
        return 1;
    PAPI_create_eventset(&set);
    if (PAPI_add_named_event(set, argv[1]) != PAPI_OK) {
        puts(PAPIX_last_error());
        return 2;
    }
    PAPI_start(set);
    for (int i = 0; i < 1000; i++)
        sum = sum + 1.5;
    if (PAPI_stop(set, &count) != PAPI_OK)
        return 1;
    printf("%lld\n", count);
    return 0;
}
