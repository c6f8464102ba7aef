add_library(regions_shared STATIC shared/runs.c)
target_link_libraries(regions_shared PUBLIC counting_shared papillon::jansson)
target_compile_definitions(regions_shared PRIVATE PROGRAMS="$<TARGET_FILE_DIR:papi_report>")
add_dependencies(regions_shared papi_report papi_stat)

# Builds test_regions_NAME from FILE.c for each of the FILES, with a test for each.
function(regions_program name link)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FILES;SOURCES;LIBRARIES")
  list(TRANSFORM arg_FILES APPEND .c OUTPUT_VARIABLE sources)
  papillon_test_program(test_regions_${name} LINK ${link} SOURCES ${sources} ${arg_SOURCES}
    LIBRARIES regions_shared ${arg_LIBRARIES})
  foreach(file IN LISTS arg_FILES)
    get_filename_component(subject ${file} NAME)
    papillon_test(regions_${subject} COMMAND test_regions_${name} ARGS ${subject})
  endforeach()
endfunction()

regions_program(host papi FILES host/files host/survival host/totals)
regions_program(fake fake FILES fake SOURCES ../counting/shared/heap.c)

if(PAPILLON_GUEST)
  regions_program(exact papi SOURCES exact.c)
  target_compile_definitions(test_regions_exact PRIVATE PAPILLON_GUEST)
  papillon_test(regions_exact COMMAND test_regions_exact GUEST cortex-a57)
elseif(TARGET papisim AND NOT PAPILLON_SANITIZE)
  regions_program(exact papi FILES exact)
  add_dependencies(test_regions_exact papi_sim)
endif()
