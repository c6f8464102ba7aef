target_sources(papillon_objects PRIVATE sde.c)
