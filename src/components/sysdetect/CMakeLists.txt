target_sources(papillon_objects PRIVATE sysdetect.c)
