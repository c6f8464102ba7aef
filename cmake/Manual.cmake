# Installs doc/, and makes a man page of each file of doc/api. A page gains the Fortran interfaces of
# its functions, and a link from each name.
install(DIRECTORY "${PROJECT_SOURCE_DIR}/doc/" TYPE DOC)

find_program(PAPILLON_LOWDOWN lowdown)
if(NOT PAPILLON_LOWDOWN)
  message(STATUS "lowdown is missing (Debian: lowdown), so the functions get no man pages")
  return()
endif()

file(READ "${PROJECT_BINARY_DIR}/include/papi.f90" fortran_module)
string(REGEX REPLACE "\n *import\n" "\n" fortran_module "${fortran_module}")
string(REPLACE "\n    " "\n" fortran_module "${fortran_module}")

# Adds a FORTRAN section to `text`, and the routines in it to `names`.
function(add_fortran_interfaces)
  set(interfaces "")
  foreach(name IN LISTS names)
    string(REGEX REPLACE "^(PAPIX?)_" "\\1F_" routine ${name})
    if(fortran_module MATCHES "\nsubroutine ${routine}\\([^\n]*\n( [^\n]*\n)*")
      string(APPEND interfaces "${CMAKE_MATCH_0}")
      list(APPEND names ${routine})
    endif()
  endforeach()
  if(interfaces)
    string(REPLACE "# SEE ALSO" "# FORTRAN\n\n```${interfaces}```\n\n# SEE ALSO" text "${text}")
  endif()
  set(text "${text}" PARENT_SCOPE)
  set(names ${names} PARENT_SCOPE)
endfunction()

set(folder "${PROJECT_BINARY_DIR}/share/man/man3")
file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/doc/api/*.md")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
set(pages)
set(links)
foreach(source IN LISTS sources)
  file(READ "${source}" text)
  if(NOT text MATCHES "^# NAME\n([^-]+) - ")
    message(FATAL_ERROR "${source} must start with \"# NAME\" and \"NAME, NAME - summary\"")
  endif()
  string(REGEX MATCHALL "[A-Za-z_0-9]+" names "${CMAKE_MATCH_1}")
  list(GET names 0 page)
  add_fortran_interfaces()

  set(whole "${PROJECT_BINARY_DIR}/man/${page}.md")
  file(CONFIGURE OUTPUT "${whole}" CONTENT "@text@" @ONLY)
  add_custom_command(OUTPUT "${folder}/${page}.3" DEPENDS "${whole}"
    COMMAND "${PAPILLON_LOWDOWN}" -s -Tman --out-no-smarty --parse-no-intraemph --nroff-nolinks
      -M title=${page} -M section=3 -M "source=Papillon ${PROJECT_VERSION}"
      -M "volume=Papillon manual" -o "${folder}/${page}.3" "${whole}" VERBATIM)
  list(APPEND pages "${folder}/${page}.3")

  list(REMOVE_DUPLICATES names)
  list(REMOVE_ITEM names ${page})
  foreach(name IN LISTS names)
    file(CONFIGURE OUTPUT "${folder}/${name}.3" CONTENT ".so man3/${page}.3\n")
    list(APPEND links "${folder}/${name}.3")
  endforeach()
endforeach()
add_custom_target(papillon_man_pages ALL DEPENDS ${pages})
install(FILES ${pages} ${links} DESTINATION "${CMAKE_INSTALL_MANDIR}/man3")
