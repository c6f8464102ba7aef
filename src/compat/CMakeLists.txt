# libpapi.so.7.0 and .7.1, for programs that were linked against those releases: layer.c in front
# of the objects of libpapi.so.7.2. The Fortran routines call the layer, and the library does not.
set(covered PAPI_enum_cmp_event PAPI_enum_event PAPI_get_cmp_opt PAPI_get_component_info
  PAPI_get_event_info PAPI_get_opt)
list(TRANSFORM covered REPLACE "(.+)" "--redefine-sym=\\1=current_\\1")
papillon_merge_objects(behind_layer FROM papillon_objects
  OBJCOPY ${covered} --weaken-symbol=api_version)

foreach(minor 0 1)
  papillon_shared_library(papi_7_${minor} layer.c "${behind_layer}")
  add_dependencies(papi_7_${minor} behind_layer)
  target_compile_definitions(papi_7_${minor} PRIVATE COMPAT_MINOR_VERSION=${minor})
  # Not VERSION, which would make a second libpapi.so.
  set_target_properties(papi_7_${minor} PROPERTIES OUTPUT_NAME papi SUFFIX .so.7.${minor})
  install(TARGETS papi_7_${minor})
endforeach()
