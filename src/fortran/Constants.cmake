# Writes Fortran's three includes and the module's source from the C headers, so that they can't
# drift. The C compiler works out each value and leaves it in an object file as text: nothing is
# run, so a cross build needs no emulator.

# The macros that have no parameters, and the enumerators.
function(find_constant_names result)
  set(names "")
  foreach(header IN LISTS ARGN)
    file(READ "${header}" text)
    string(REGEX REPLACE "/\\*([^*]|\\*+[^*/])*\\*+/" "" text "${text}")
    string(REGEX MATCHALL "#define PAPI[FX]?_[A-Z0-9_]+ " macros "${text}")
    string(REGEX MATCHALL "enum[ a-z_]*{[^}]*}" enumerations "${text}")
    string(REGEX MATCHALL "PAPI[FX]?_[A-Za-z0-9_]+" found "${macros} ${enumerations}")
    list(APPEND names ${found})
  endforeach()
  list(FILTER names EXCLUDE REGEX "[a-z]")
  list(REMOVE_DUPLICATES names)
  set(${result} ${names} PARENT_SCOPE)
endfunction()

# Gives a list of NAME=VALUE.
function(evaluate_constants result)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/constants.c")
  set(archive "${CMAKE_CURRENT_BINARY_DIR}/constants.a")
  set(code "#include <papix.h>\nvoid values(void);\nvoid values(void)\n{\n")
  foreach(name IN LISTS ARGN)
    string(APPEND code "__asm__(\".pushsection .rodata; .asciz \\\"constant ${name} %0\\\"; "
      ".popsection\" : : \"n\"((int)(${name})));\n")
  endforeach()
  file(WRITE "${source}" "${code}}\n")

  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  try_compile(is_compiled "${CMAKE_CURRENT_BINARY_DIR}" "${source}" COMPILE_DEFINITIONS -fno-lto
    CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${PROJECT_SOURCE_DIR}/include"
    OUTPUT_VARIABLE messages COPY_FILE "${archive}")
  if(NOT is_compiled)
    message(FATAL_ERROR "Can't evaluate the headers' constants for Fortran:\n${messages}")
  endif()
  file(STRINGS "${archive}" lines REGEX "constant PAPI")
  list(TRANSFORM lines REPLACE ".*constant ([A-Z0-9_]+) [$#]?(-?[0-9]+)$" "\\1=\\2")
  list(FILTER lines INCLUDE REGEX "^[A-Z0-9_]+=-?[0-9]+$")
  list(LENGTH lines found)
  list(LENGTH ARGN wanted)
  if(NOT found EQUAL wanted)
    message(FATAL_ERROR "Found ${found} of the ${wanted} constants for Fortran in ${archive}")
  endif()
  set(${result} ${lines} PARENT_SCOPE)
endfunction()

function(write_fortran_sources folder)
  set(headers papiStdEventDefs.h papi.h papix.h)
  list(TRANSFORM headers PREPEND "${PROJECT_SOURCE_DIR}/include/")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  find_constant_names(names ${headers})
  evaluate_constants(constants ${names})

  set(macros "! The constants of papi.h and papix.h. The build writes this file.\n")
  set(statements "${macros}")
  set(module_constants "")
  foreach(constant IN LISTS constants)
    string(REGEX MATCH "(.*)=(.*)" unused "${constant}")
    set(name ${CMAKE_MATCH_1})
    set(value ${CMAKE_MATCH_2})
    if(value STREQUAL "-2147483648") # As a literal, its digits would be out of range.
      set(value "(-2147483647-1)")
    endif()
    string(APPEND macros "#define ${name} ${value}\n")
    # Two short statements are valid in both fixed and free form.
    string(APPEND statements "      INTEGER ${name}\n      PARAMETER (${name}=${value})\n")
    string(APPEND module_constants "  integer(c_int), parameter :: ${name} = ${value}\n")
  endforeach()
  file(CONFIGURE OUTPUT "${folder}/fpapi.h" CONTENT "${macros}" @ONLY)
  file(CONFIGURE OUTPUT "${folder}/f77papi.h" CONTENT "${statements}" @ONLY)
  file(CONFIGURE OUTPUT "${folder}/f90papi.h" CONTENT "${statements}" @ONLY)
  configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/papi.f90.in" "${folder}/papi.f90" @ONLY)
endfunction()
