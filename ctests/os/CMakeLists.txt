papillon_test(sysfile SOURCES sysfile.c LINK internal PORTABLE)
