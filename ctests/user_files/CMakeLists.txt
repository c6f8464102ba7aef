papillon_test(event_file_formats SOURCES formats.c csv_format.c json_format.c LINK internal PORTABLE)
