target_sources(papillon_objects PRIVATE allocator.c)
