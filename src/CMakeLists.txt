# Each folder adds its files to these objects, from which every form of the library is made.
add_library(papillon_objects OBJECT)
target_link_libraries(papillon_objects PRIVATE papillon_settings ${PAPILLON_LIBRARIES})
target_compile_options(papillon_objects PRIVATE -fno-semantic-interposition)

# For the programs and the tests: nothing hidden, never installed.
add_library(papillon_internal STATIC $<TARGET_OBJECTS:papillon_objects>)
target_link_libraries(papillon_internal PUBLIC papillon_settings ${PAPILLON_LIBRARIES})
include(LibraryCode)
include(Merge)
papillon_mark_library_code(papillon_internal)

add_subdirectory(api)
add_subdirectory(components)
add_subdirectory(core)
add_subdirectory(fortran)
add_subdirectory(metrics)
add_subdirectory(os)
add_subdirectory(presets)
add_subdirectory(regions)
add_subdirectory(sde)
include(Libraries)
add_subdirectory(compat)
add_subdirectory(utils)
