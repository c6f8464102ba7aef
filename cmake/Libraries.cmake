# libpapi as users link it.
set(objects $<TARGET_OBJECTS:papillon_objects> $<TARGET_OBJECTS:papillon_fortran>)
set(includes $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
add_library(papi SHARED ${objects})
target_link_libraries(papi PRIVATE papillon_settings ${PAPILLON_LIBRARIES})
target_include_directories(papi INTERFACE ${includes})
set(export_map "${PROJECT_SOURCE_DIR}/src/api/exports.map")
# nodelete: threads hold a destructor in the library, so dlclose must not unmap it.
target_link_options(papi PRIVATE "LINKER:--version-script=${export_map}" LINKER:-z,nodelete
  LINKER:-z,now)
set_target_properties(papi PROPERTIES VERSION 7.2.0.0 SOVERSION 7.2 LINK_DEPENDS "${export_map}")
papillon_mark_library_code(papi)

# The static library is one object, in which only the names of the export map stay global, so that
# no internal name can clash with one of the program's.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${export_map}")
file(STRINGS "${export_map}" exported REGEX "^ *[A-Za-z_][A-Za-z0-9_*]*;")
string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_*]*" exported "${exported}")
list(TRANSFORM exported PREPEND --keep-global-symbol=)
separate_arguments(c_flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
if(CMAKE_C_COMPILER_TARGET)
  list(APPEND c_flags "--target=${CMAKE_C_COMPILER_TARGET}")
endif()
set(whole_library "${CMAKE_CURRENT_BINARY_DIR}/papi.o")
add_custom_command(OUTPUT "${whole_library}"
  COMMAND "${CMAKE_C_COMPILER}" ${c_flags} -r -nostdlib -o "${whole_library}" ${objects}
  COMMAND "${CMAKE_OBJCOPY}" --wildcard ${exported} "${whole_library}"
  DEPENDS papillon_objects papillon_fortran ${objects} "${export_map}"
  COMMENT "Hiding the internal names of the static library" COMMAND_EXPAND_LISTS VERBATIM)
add_library(papi_static STATIC "${whole_library}")
target_link_libraries(papi_static INTERFACE ${PAPILLON_LIBRARIES})
target_include_directories(papi_static INTERFACE ${includes})
set_target_properties(papi_static PROPERTIES OUTPUT_NAME papi LINKER_LANGUAGE C
  ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
papillon_mark_library_code(papi_static)
