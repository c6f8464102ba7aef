target_sources(papillon_objects PRIVATE net.c)
