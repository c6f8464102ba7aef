# Built with the project, so that they can't fall behind it, and never installed.
function(papillon_example name)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE papi papillon_settings)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

papillon_example(matrix_walk)
