target_sources(papillon_objects PRIVATE rapl.c)
