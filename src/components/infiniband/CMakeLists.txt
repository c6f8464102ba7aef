target_sources(papillon_objects PRIVATE infiniband.c)
