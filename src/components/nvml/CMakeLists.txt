target_sources(papillon_objects PRIVATE driver.c nvml.c)
