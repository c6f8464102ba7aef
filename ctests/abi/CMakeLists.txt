# These are checked by being compiled.
add_library(abi_pins OBJECT constants.c layouts.c)
target_link_libraries(abi_pins PRIVATE papillon_settings)
add_dependencies(portable_tests abi_pins)
add_dependencies(guest_tests abi_pins)

find_program(PAPILLON_CXX_DRIVER c++)
set(dialects c89 c99 c11 c17 c2x)
if(PAPILLON_CXX_DRIVER)
  list(APPEND dialects c++98 c++11 c++17 c++20)
endif()
foreach(dialect IN LISTS dialects)
  set(compiler "${CMAKE_C_COMPILER}")
  set(language c)
  if(dialect MATCHES "^c\\+\\+")
    set(compiler "${PAPILLON_CXX_DRIVER}")
    set(language c++)
  endif()
  papillon_test(header_${dialect} UNSANITIZED COMMAND "${compiler}"
    ARGS -x ${language} -std=${dialect} -Wall -Wextra -Wundef -pedantic -Werror -fsyntax-only
      "-I${PROJECT_SOURCE_DIR}/include" "${CMAKE_CURRENT_SOURCE_DIR}/dialect.c")
endforeach()

papillon_test(exports UNSANITIZED COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/exports"
  ARGS "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}/lib" ENVIRONMENT "CC=${CMAKE_C_COMPILER}")

papillon_test(older_7.0 SOURCES older.c LINK none LIBRARIES papi_7_0 GUEST cortex-a57)
papillon_test(older_7.1 SOURCES older.c LINK none LIBRARIES papi_7_1)
foreach(minor 0 1)
  target_compile_definitions(test_older_7.${minor} PRIVATE OLDER_MINOR=${minor})
endforeach()
if(TARGET papisim)
  papillon_test(older_simulated UNSANITIZED COMMAND papi_sim
    ARGS $<TARGET_FILE:test_older_7.0> simulated)
endif()
