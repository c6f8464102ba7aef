foreach(check installation without_test_dependencies)
  papillon_test(${check} UNSANITIZED COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${check}"
    ARGS "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}"
    ENVIRONMENT "CMAKE=${CMAKE_COMMAND}" "CC=${CMAKE_C_COMPILER}")
endforeach()
