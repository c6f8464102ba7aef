target_sources(papillon_objects PRIVATE coretemp.c)
