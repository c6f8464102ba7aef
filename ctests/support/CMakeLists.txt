add_library(papillon_test_support STATIC
  child.c
  files.c
  random.c
)
target_include_directories(papillon_test_support PUBLIC "${PROJECT_SOURCE_DIR}/ctests")
target_link_libraries(papillon_test_support PUBLIC papillon_settings papillon::cmocka
  Threads::Threads m)
