papillon_test(perf_event SOURCES main.c founding.c hybrid.c names.c LINK fake)
