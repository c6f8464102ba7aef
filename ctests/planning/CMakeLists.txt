papillon_test(planning SOURCES main.c programs.c runs.c LINK fake LIBRARIES papillon_utils
  DEPENDS papi_avail papi_decode papi_event_chooser papi_native_avail)
target_compile_definitions(test_planning PRIVATE PROGRAMS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
