include(Programs)

add_library(papillon_utils STATIC
  shared/help.c
  shared/program.c
  shared/wrap.c
)
target_link_libraries(papillon_utils PUBLIC papillon_internal)

papillon_program(papi_version papi_version.c)
