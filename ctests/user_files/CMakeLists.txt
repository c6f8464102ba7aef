papillon_test(event_file_formats SOURCES formats.c csv_format.c json_format.c LINK internal PORTABLE)
papillon_test(user_files SOURCES on_fake_kernel.c LINK fake)
papillon_test(user_files_on_host SOURCES on_host.c)
