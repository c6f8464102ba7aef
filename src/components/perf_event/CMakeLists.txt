add_subdirectory(arch)
