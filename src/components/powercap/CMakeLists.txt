target_sources(papillon_objects PRIVATE powercap.c)
