// As count.c.
#include <cstdio>
#include <papix.h>

int main(int argc, char *argv[])
{
    volatile double sum = 0;
    int set = PAPI_NULL;
    long long count;

    if (argc != 2 || PAPI_library_init(PAPI_VER_CURRENT) != static_cast<int>(PAPI_VER_CURRENT))
        return 1;
    PAPI_create_eventset(&set);
    if (PAPI_add_named_event(set, argv[1]) != PAPI_OK) {
        std::puts(PAPIX_last_error());
        return 2;
    }
    PAPI_start(set);
    for (int i = 0; i < 1000; i++)
        sum = sum + 1.5;
    if (PAPI_stop(set, &count) != PAPI_OK)
        return 1;
    std::printf("%lld\n", count);
}
