target_sources(papillon_objects PRIVATE io.c)
