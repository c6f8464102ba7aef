papillon_test(info_process SOURCES process.c LIBRARIES ${CMAKE_DL_LIBS} GUEST cortex-a57)
papillon_test(info_machine SOURCES machine.c LINK fake)
papillon_test(info_rates SOURCES rates.c LINK fake)
