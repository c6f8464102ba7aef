# The routines are C, so the library has them even where there is no Fortran compiler. They work
# through the public API, and their objects stay apart: in a library for an older soname, they call
# that version's functions.
add_library(papillon_fortran OBJECT
  devices.c
  events.c
  info.c
  inheritance.c
  library.c
  options.c
  rates.c
  regions.c
  sets.c
  strings.c
)
target_link_libraries(papillon_fortran PRIVATE papillon_settings)
target_compile_options(papillon_fortran PRIVATE -fno-semantic-interposition)

include(Constants.cmake)
set(folder "${PROJECT_BINARY_DIR}/include")
write_fortran_sources("${folder}")
install(FILES "${folder}/fpapi.h" "${folder}/f77papi.h" "${folder}/f90papi.h" "${folder}/papi.f90"
  TYPE INCLUDE)

# The module has no code: only papi.mod is kept, and programs link nothing but libpapi.
if(CMAKE_Fortran_COMPILER_LOADED)
  add_library(papillon_module OBJECT "${folder}/papi.f90")
  set_target_properties(papillon_module PROPERTIES Fortran_MODULE_DIRECTORY "${folder}")
  install(FILES "${folder}/papi.mod" TYPE INCLUDE)
endif()
