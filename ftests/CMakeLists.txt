set(includes "${PROJECT_BINARY_DIR}/include")

papillon_test(fortran_symbols SOURCES symbols.c LIBRARIES ${CMAKE_DL_LIBS})
target_compile_definitions(test_fortran_symbols PRIVATE MODULE_SOURCE="${includes}/papi.f90"
  PAPIX_HEADER="${PROJECT_SOURCE_DIR}/include/papix.h" TEST_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

if(NOT CMAKE_Fortran_COMPILER_ID STREQUAL "GNU")
  message(STATUS "gfortran is not the Fortran compiler, so the Fortran tests are not built")
  return()
endif()

add_library(fortran_twins OBJECT twins.c)
target_link_libraries(fortran_twins PRIVATE papillon_settings)

add_library(fortran_support STATIC checks.f90 twins.f90 through_fpapi.F through_f77papi.f
  through_f90papi.f90 $<TARGET_OBJECTS:fortran_twins>)
target_link_libraries(fortran_support PUBLIC papi papillon_module)
target_include_directories(fortran_support INTERFACE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_options(fortran_support PUBLIC -std=f2008 -Wall $<$<BOOL:${PAPILLON_WERROR}>:-Werror>)

# The C compiler links, since the sanitizers' libraries are its own.
function(fortran_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE fortran_support)
  target_link_options(${name} PRIVATE $<TARGET_PROPERTY:papillon_settings,INTERFACE_LINK_OPTIONS>)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/ctests/bin"
    Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/${name}_modules")
endfunction()

# Rewrites a test as older programs are written: in fixed form, with f77papi.h and no interfaces.
function(write_in_fixed_form name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name}.f90)
  file(READ ${name}.f90 text)
  string(REPLACE "use papi\n" "use papi, only: PAPIX_quality_t\n" text "${text}")
  string(REPLACE "implicit none\n" "implicit none\ninclude 'f77papi.h'\n" text "${text}")
  string(REPLACE "\n" "\n      " text "${text}")
  string(REPLACE "&\n      " "\n     &" text "${text}")
  file(CONFIGURE OUTPUT ${name}.f CONTENT "${text}" @ONLY)
endfunction()

foreach(name routines counting information)
  write_in_fixed_form(${name})
  list(APPEND free_form ${name}.f90)
  list(APPEND fixed_form "${CMAKE_CURRENT_BINARY_DIR}/${name}.f")
endforeach()
set_source_files_properties(${fixed_form} PROPERTIES COMPILE_OPTIONS -ffixed-line-length-132)
fortran_program(test_fortran_free ${free_form})
fortran_program(test_fortran_fixed ${fixed_form})
fortran_program(test_fortran_openmp openmp.f90)
target_compile_options(test_fortran_openmp PRIVATE -fopenmp)
target_link_libraries(test_fortran_openmp PRIVATE gomp)

set(must_have_presets "")
if(PAPILLON_GUEST)
  set(must_have_presets presets)
endif()
foreach(name free fixed openmp)
  set(regions PAPI_EVENTS=perf::PAGE-FAULTS "PAPI_OUTPUT_DIRECTORY=${CMAKE_CURRENT_BINARY_DIR}/${name}")
  set(limits "")
  if(name STREQUAL "openmp") # libgomp synchronises in ways that the sanitizers don't see.
    set(limits UNSANITIZED)
  endif()
  papillon_test(fortran_${name} COMMAND test_fortran_${name} ARGS ${must_have_presets}
    ENVIRONMENT ${regions} GUEST cortex-a57 ${limits})
  if(TARGET papisim)
    papillon_test(fortran_${name}_simulated COMMAND papi_sim UNSANITIZED
      ARGS $<TARGET_FILE:test_fortran_${name}> presets ENVIRONMENT ${regions}_simulated)
  endif()
endforeach()

if(TARGET papisim AND NOT PAPILLON_SANITIZE)
  papillon_manual_example(fortran.md fortran example.f90)
  fortran_program(fortran_example "${CMAKE_CURRENT_BINARY_DIR}/example.f90")
  papillon_test(fortran_example COMMAND papi_sim ARGS $<TARGET_FILE:fortran_example>)
  if(TEST fortran_example)
    set_tests_properties(fortran_example PROPERTIES
      PASS_REGULAR_EXPRESSION "[1-9][0-9]+ instructions")
  endif()
endif()

foreach(kind 4 8)
  papillon_test(fortran_counts_of_kind_${kind} COMMAND "${CMAKE_Fortran_COMPILER}" UNSANITIZED
    ARGS -fsyntax-only -DCOUNT_KIND=${kind} "-I${includes}" "${CMAKE_CURRENT_SOURCE_DIR}/kinds.F90")
endforeach()
if(TEST fortran_counts_of_kind_4)
  set_tests_properties(fortran_counts_of_kind_4 PROPERTIES
    PASS_REGULAR_EXPRESSION "Type mismatch in argument .*values")
endif()
