# The simulator leaves the library's code out of its counts, so the library must know where that is.
# A shared one is told that it is the whole file. In a static one the code gets a section of its
# own, whose bounds the linker defines.
set(PAPILLON_RENAME_CODE .text .text.unlikely .text.hot .text.startup .text.exit)
list(TRANSFORM PAPILLON_RENAME_CODE REPLACE "(.+)" "--rename-section=\\1=papillon_text")

function(papillon_mark_library_code target)
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    target_link_options(${target} PRIVATE LINKER:--defsym=papillon_is_shared=1)
  else()
    add_custom_command(TARGET ${target} POST_BUILD
      COMMAND "${CMAKE_OBJCOPY}" ${PAPILLON_RENAME_CODE} $<TARGET_FILE:${target}> VERBATIM)
  endif()
endfunction()
