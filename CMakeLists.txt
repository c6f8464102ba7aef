cmake_minimum_required(VERSION 3.21)
project(Papillon VERSION 0.1.0 LANGUAGES C
  DESCRIPTION "An independent implementation of the PAPI 7 measurement API")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(GNUInstallDirs)
include(Settings)
include(Dependencies)

# Only the module file and the tests need Fortran. A cross build must not find the host's compiler.
if(NOT CMAKE_CROSSCOMPILING)
  include(CheckLanguage)
  check_language(Fortran)
endif()
if(CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
endif()

add_subdirectory(src)
include(Install)
add_subdirectory(examples)

if(PAPILLON_TESTS)
  enable_testing()
  add_subdirectory(ctests)
  add_subdirectory(ftests)
  add_subdirectory(fuzz)
endif()
