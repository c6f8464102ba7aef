if(NOT TARGET papisim OR CMAKE_CROSSCOMPILING OR PAPILLON_SANITIZE)
  return()
endif()

find_program(VALGRIND_PROGRAM valgrind REQUIRED)

function(add_gemm variant)
  add_library(sim_gemm_${variant} OBJECT gemm.c)
  target_link_libraries(sim_gemm_${variant} PRIVATE papillon_settings)
  target_compile_definitions(sim_gemm_${variant} PRIVATE VARIANT=${variant})
  target_compile_options(sim_gemm_${variant} PRIVATE -g0 ${ARGN})
endfunction()
add_gemm(scalar -O2 -fno-tree-vectorize)
add_gemm(fma -O3 -mavx2 -mfma -ffp-contract=fast)

# Without debug information, on which Cachegrind 3.19 may abort.
add_executable(sim_workload workload.c)
target_link_libraries(sim_workload PRIVATE papillon_settings sim_gemm_scalar sim_gemm_fma)
target_compile_options(sim_workload PRIVATE -O2 -g0 -fno-tree-vectorize)
set_target_properties(sim_workload PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/ctests/bin")

function(runs_simulator target)
  add_dependencies(${target} papi_sim sim_workload)
  target_compile_definitions(${target} PRIVATE PAPI_SIM="$<TARGET_FILE:papi_sim>"
    WORKLOAD="$<TARGET_FILE:sim_workload>" VALGRIND="${VALGRIND_PROGRAM}")
endfunction()

papillon_test_program(sim_benchmark SOURCES benchmark.c LINK none)
runs_simulator(sim_benchmark)
