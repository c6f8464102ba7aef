# Some programs again, on the fake machine that PAPILLON_FAKE_MACHINE names.
add_library(fake_program_boot OBJECT fake_boot.c)
target_link_libraries(fake_program_boot PRIVATE papillon_test_support)
foreach(name avail command_line cost native_avail xml_event_info)
  papillon_test_program(fake_papi_${name} SOURCES "${PROJECT_SOURCE_DIR}/src/utils/papi_${name}.c"
    LINK fake LIBRARIES fake_program_boot papillon_utils)
endforeach()
target_link_libraries(fake_papi_native_avail PRIVATE sde)

add_library(program_output STATIC output.c)
target_compile_definitions(program_output PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}")
target_link_libraries(program_output PUBLIC papillon_test_support papillon::jansson)

get_property(programs GLOBAL PROPERTY PAPILLON_PROGRAMS)
if(NOT CMAKE_CROSSCOMPILING)
  papillon_test(programs_conventions SOURCES conventions.c LINK none LIBRARIES program_output
    ARGS ${programs} papi_hl_output_writer.py)
endif()
papillon_test(programs_on_fakes SOURCES on_fakes.c LINK none LIBRARIES program_output)
papillon_test(programs_here SOURCES here.c LIBRARIES program_output DEPENDS ${programs}
  GUEST cortex-a57)
