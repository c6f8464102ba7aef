target_sources(papillon_objects PRIVATE
  bit_field.c
  error.c
  kernel.c
  signals.c
  sysfile.c
  text_file.c
)
