set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)

# Defines papillon::NAME if the header and the library are there. pkg-config isn't asked: libpfm4
# has no file for it, and a cross build shouldn't need it.
function(papillon_find name header library)
  find_path(${name}_INCLUDE_DIR ${header})
  find_library(${name}_LIBRARY ${library})
  if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
    add_library(papillon::${name} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(papillon::${name} PROPERTIES IMPORTED_LOCATION "${${name}_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
  endif()
endfunction()

function(papillon_require name header library package)
  papillon_find(${name} ${header} ${library})
  if(NOT TARGET papillon::${name})
    message(FATAL_ERROR "lib${library} or ${header} is missing: install it (Debian: ${package}), "
      "or name its prefix in CMAKE_PREFIX_PATH")
  endif()
endfunction()

papillon_require(pfm perfmon/pfmlib.h pfm libpfm4-dev)
papillon_require(hwloc hwloc.h hwloc libhwloc-dev)
papillon_require(jansson jansson.h jansson libjansson-dev)
set(PAPILLON_LIBRARIES papillon::pfm papillon::hwloc papillon::jansson Threads::Threads
  ${CMAKE_DL_LIBS} rt m)

if(PAPILLON_TESTS)
  papillon_find(cmocka cmocka.h cmocka)
  if(NOT TARGET papillon::cmocka)
    message(STATUS "cmocka is missing (Debian: libcmocka-dev), so the tests are not built")
    set(PAPILLON_TESTS OFF)
  endif()
endif()
