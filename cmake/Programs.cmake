# papillon_program(NAME file...)
#
# Builds and installs a program on the library's internals and src/utils/shared, and its man page.
# The program itself prints the page, so a cross build has none.
function(papillon_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE papillon_utils)
  install(TARGETS ${name})
  set_property(GLOBAL APPEND PROPERTY PAPILLON_PROGRAMS ${name})
  if(NOT CMAKE_CROSSCOMPILING)
    set(folder "${PROJECT_BINARY_DIR}/share/man/man1")
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(TARGET ${name} POST_BUILD BYPRODUCTS "${folder}/${name}.1"
      COMMAND ${name} --help=man > "${folder}/${name}.1")
    install(FILES "${folder}/${name}.1" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  endif()
endfunction()
