# papillon_merge_objects(NAME FROM object_library... OBJCOPY argument...)
#
# Links the objects into one and edits its symbols. NAME becomes the target that does so, and a
# variable with the file.
function(papillon_merge_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FROM;OBJCOPY")
  separate_arguments(c_flags UNIX_COMMAND "${CMAKE_C_FLAGS}")
  if(CMAKE_C_COMPILER_TARGET)
    list(APPEND c_flags "--target=${CMAKE_C_COMPILER_TARGET}")
  endif()
  foreach(library IN LISTS arg_FROM)
    # objcopy can't edit a compiler's intermediate code.
    target_compile_options(${library} PRIVATE -fno-lto)
    list(APPEND objects $<TARGET_OBJECTS:${library}>)
  endforeach()
  set(file "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
  add_custom_command(OUTPUT "${file}"
    COMMAND "${CMAKE_C_COMPILER}" ${c_flags} -fno-lto -r -nostdlib -o "${file}" ${objects}
    COMMAND "${CMAKE_OBJCOPY}" ${arg_OBJCOPY} "${file}"
    DEPENDS ${arg_FROM} ${objects} COMMAND_EXPAND_LISTS VERBATIM)
  add_custom_target(${name} DEPENDS "${file}")
  set(${name} "${file}" PARENT_SCOPE)
endfunction()

# papillon_static_library(NAME export_map object_library...)
#
# Adds NAME_static, or libNAME.a: one object in which only the names of the export map stay global,
# so that no internal name can clash with one of the program's.
function(papillon_static_library name export_map)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${export_map}")
  file(STRINGS "${export_map}" exported REGEX "^ *[A-Za-z_][A-Za-z0-9_*]*;")
  string(REGEX MATCHALL "[A-Za-z_][A-Za-z0-9_*]*" exported "${exported}")
  list(TRANSFORM exported PREPEND --keep-global-symbol=)
  papillon_merge_objects(whole_${name} FROM ${ARGN} OBJCOPY --wildcard ${exported})
  add_library(${name}_static STATIC "${whole_${name}}")
  add_dependencies(${name}_static whole_${name})
  set_target_properties(${name}_static PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}")
endfunction()
