# The libraries, the headers and papi.pc. Programs install themselves.
install(TARGETS papi papi_static)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/" TYPE INCLUDE)

# Paths in papi.pc start from the file itself, so the installation can be moved.
set(pkgconfig_folder "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pc_to_prefix "${pkgconfig_folder}" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_to_prefix "${pc_to_prefix}")
file(RELATIVE_PATH pc_libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
get_target_property(pc_version papi VERSION)
configure_file("${CMAKE_CURRENT_LIST_DIR}/papi.pc.in" papi.pc @ONLY)
foreach(name papi papi-7.2 papi-${pc_version})
  install(FILES "${PROJECT_BINARY_DIR}/papi.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig"
    RENAME ${name}.pc)
endforeach()
