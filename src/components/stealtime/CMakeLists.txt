target_sources(papillon_objects PRIVATE stealtime.c)
