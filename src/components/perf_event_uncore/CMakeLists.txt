target_sources(papillon_objects PRIVATE boxes.c listing.c memory_events.c names.c perf_event_uncore.c)
