target_sources(papillon_objects PRIVATE preset_list.c)
