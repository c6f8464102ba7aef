target_sources(papillon_objects PRIVATE
  backend_events.c
  core_types.c
  diagnosis.c
  facts.c
  generic_events.c
  group.c
  libpfm.c
  modifiers.c
  names.c
  perf_event.c
  placement.c
  pmu.c
  read.c
  sysfs_events.c
  table_events.c
)
add_subdirectory(arch)
