papillon_test(validate_kernels SOURCES kernels.c LINK internal LIBRARIES papillon_validate PORTABLE)

papillon_test_program(test_validate SOURCES program.c LINK none LIBRARIES papillon::jansson)
set(validate $<TARGET_FILE:papi_validate>)
papillon_test(validate COMMAND test_validate ARGS host ${validate})
papillon_test(validate_in_guest COMMAND test_validate ARGS guest ${validate} DEPENDS papi_validate
  GUEST cortex-a53 GUEST_ONLY)
if(TARGET papi_sim)
  papillon_test(validate_in_simulator COMMAND test_validate
    ARGS simulator ${validate} $<TARGET_FILE:papi_sim> UNSANITIZED)
endif()
