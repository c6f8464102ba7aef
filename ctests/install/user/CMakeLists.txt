# A user's project. It fetches Papillon if PAPILLON_URL is given, and otherwise finds an installation.
cmake_minimum_required(VERSION 3.21)
project(User LANGUAGES C ${OTHER_LANGUAGES})

if(PAPILLON_URL)
  # A module with a common name, which Papillon must not take for its own.
  file(WRITE "${PROJECT_BINARY_DIR}/cmake/Dependencies.cmake" "message(FATAL_ERROR \"not yours\")")
  list(APPEND CMAKE_MODULE_PATH "${PROJECT_BINARY_DIR}/cmake")

  include(FetchContent)
  FetchContent_Declare(papillon GIT_REPOSITORY "${PAPILLON_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(papillon)
else()
  find_package(PAPI 7 CONFIG REQUIRED)
endif()

function(add_user name source)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

add_user(c_shared count.c PAPI::papi PAPI::sde)
add_user(c_static count.c PAPI::papi_static PAPI::sde_static)
if(CMAKE_CXX_COMPILER_LOADED)
  add_user(cxx_shared count.cpp PAPI::papi)
endif()
if(CMAKE_Fortran_COMPILER_LOADED)
  add_user(fortran_shared count.f90 PAPI::papi)
  add_user(fortran_static count.f90 PAPI::papi_static)
endif()
