include(Testing)

# One folder for each subject.
file(GLOB subjects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(subject IN LISTS subjects)
  get_filename_component(folder "${subject}" DIRECTORY)
  add_subdirectory("${folder}")
endforeach()
