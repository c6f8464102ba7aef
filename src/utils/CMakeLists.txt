include(Programs)

add_library(papillon_utils STATIC
  shared/events.c
  shared/fewest_runs.c
  shared/header.c
  shared/help.c
  shared/native_listing.c
  shared/preset_listing.c
  shared/program.c
  shared/registers.c
  shared/run_plan.c
  shared/single_event.c
  shared/table_cpu.c
  shared/timings.c
  shared/wrap.c
)
target_link_libraries(papillon_utils PUBLIC papillon_internal)

papillon_program(papi_version papi_version.c)
papillon_program(papi_avail papi_avail.c)
papillon_program(papi_decode papi_decode.c)
papillon_program(papi_event_chooser papi_event_chooser.c)
papillon_program(papi_native_avail papi_native_avail.c)
add_subdirectory(validate)

papillon_program(papi_sim papi_sim.c sim/geometry.c sim/launch.c sim/totals.c)
file(RELATIVE_PATH tool_folder "${CMAKE_INSTALL_FULL_BINDIR}"
  "${CMAKE_INSTALL_FULL_LIBEXECDIR}/papillon")
target_compile_definitions(papi_sim PRIVATE PAPILLON_SIM_INSTALLED_FOLDER="${tool_folder}"
  PAPILLON_SIM_TOOL_FILE="${PAPILLON_SIM_TOOL_FILE}")
if(TARGET papisim)
  add_dependencies(papi_sim papisim)
endif()
