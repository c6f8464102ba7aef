if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(loops loops_x86_64.c)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(loops loops_arm64.c)
else()
  set(loops loops_other.c)
endif()

add_library(papillon_validate STATIC
  cache_kernels.c
  findings.c
  instruction_kernels.c
  ${loops}
  trial.c
  walk.c
)
target_link_libraries(papillon_validate PUBLIC papillon_utils)
# Unoptimised, the kernels in C would load and store far more than their working sets.
set_source_files_properties(instruction_kernels.c walk.c PROPERTIES COMPILE_OPTIONS -O2)

papillon_program(papi_validate ../papi_validate.c)
target_link_libraries(papi_validate PRIVATE papillon_validate)
