# A Valgrind tool is a static program at a fixed address, with no libc. So it takes none of the
# project's settings, and the last flags undo any hardening or instrumentation in CMAKE_C_FLAGS.
add_executable(papisim assembler.c attribution.c cache.c compile.c convention.c core.c costs.c
  counting.c dataflow.c decode.c encoding.c entries.c flags.c fma.c guest.c host.c instrument.c
  loader.c look_ups.c main.c memory.c miss.c model_call.c mxcsr.c operations.c pending.c port.c
  predictor.c registers.c runs.c scalars.c tally.c threads.c timeline.c usual_caches.c watch.c
  x87.c)
set_source_files_properties(usual_caches.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
set_target_properties(papisim PROPERTIES OUTPUT_NAME "${PAPILLON_SIM_TOOL_FILE}" C_EXTENSIONS ON
  POSITION_INDEPENDENT_CODE OFF INTERPROCEDURAL_OPTIMIZATION OFF SKIP_BUILD_RPATH ON
  INSTALL_RPATH "" RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/libexec/papillon")
target_include_directories(papisim PRIVATE "${PROJECT_SOURCE_DIR}/src")
target_include_directories(papisim SYSTEM PRIVATE ${VALGRIND_INCLUDE_DIRS})
target_compile_definitions(papisim PRIVATE VGA_amd64=1 VGO_linux=1 VGP_amd64_linux=1
  VGPV_amd64_linux_vanilla=1)
set(bare -fno-sanitize=all -fno-lto -fno-profile-arcs)
target_compile_options(papisim PRIVATE -Wall -Wextra -Wshadow -Wconversion -Wmissing-prototypes
  $<$<BOOL:${PAPILLON_WERROR}>:-Werror> -O2 -fno-strict-aliasing -fno-builtin -fno-pie
  -fno-stack-protector -fno-tree-slp-vectorize -mno-avx ${bare})
# Valgrind's core must lie in the first 2 GiB. At their top it leaves a program the most room.
target_link_options(papisim PRIVATE -static -no-pie -nodefaultlibs -nostartfiles ${bare}
  LINKER:-u,_start LINKER:-Ttext-segment=0x7e000000
  LINKER:--wrap=vgPlain_di_notify_mmap LINKER:--wrap=vgPlain_load_ELF
  LINKER:--wrap=vgPlain_pread LINKER:--wrap=do_minimal_initial_iropt_BB
  $<$<C_COMPILER_ID:Clang>:-Wno-unused-command-line-argument>)
target_link_libraries(papisim PRIVATE ${VALGRIND_LDFLAGS})

install(TARGETS papisim DESTINATION "${CMAKE_INSTALL_LIBEXECDIR}/papillon")
install(FILES COPYING DESTINATION "${CMAKE_INSTALL_DOCDIR}" RENAME COPYING.papisim)
