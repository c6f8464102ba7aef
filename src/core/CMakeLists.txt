target_sources(papillon_objects PRIVATE
  api_version.c
  catalog.c
  component_info.c
  components.c
  counting.c
  defaults.c
  definitions.c
  devices.c
  event_info.c
  event_set.c
  handles.c
  hidden_set.c
  histogram.c
  library.c
  listing.c
  machine.c
  overflow.c
  ownership.c
  plan_layout.c
  plan_open.c
  rates.c
  rebasing.c
  scheduling.c
  set_options.c
  suggestion.c
  threads.c
  user_events.c
  values.c
)

# gcc otherwise adds an index to the loop over a read's values, at one more instruction for each.
set_source_files_properties(counting.c TARGET_DIRECTORY papillon_objects
  PROPERTIES COMPILE_OPTIONS $<$<C_COMPILER_ID:GNU>:-fno-ivopts>)
