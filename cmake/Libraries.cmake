# libpapi as users link it.
add_library(papi SHARED $<TARGET_OBJECTS:papillon_objects>)
target_link_libraries(papi PRIVATE papillon_settings ${PAPILLON_LIBRARIES})
target_include_directories(papi INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
set(export_map "${PROJECT_SOURCE_DIR}/src/api/exports.map")
# nodelete: threads hold a destructor in the library, so dlclose must not unmap it.
target_link_options(papi PRIVATE "LINKER:--version-script=${export_map}" LINKER:-z,nodelete
  LINKER:-z,now)
set_target_properties(papi PROPERTIES VERSION 7.2.0.0 SOVERSION 7.2 LINK_DEPENDS "${export_map}")
