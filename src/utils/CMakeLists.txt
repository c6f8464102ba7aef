include(Programs)

add_library(papillon_utils STATIC
  shared/events.c
  shared/header.c
  shared/help.c
  shared/native_listing.c
  shared/preset_listing.c
  shared/program.c
  shared/single_event.c
  shared/timings.c
  shared/wrap.c
)
target_link_libraries(papillon_utils PUBLIC papillon_internal)

papillon_program(papi_version papi_version.c)
add_subdirectory(validate)
