# `cpack` makes a .deb. All of it lies in /opt/papillon, so it installs beside Debian's PAPI.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME papillon)
set(CPACK_PACKAGING_INSTALL_PREFIX /opt/papillon)
set(CPACK_PACKAGE_CONTACT "The Papillon project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "independent implementation of the PAPI 7 measurement API")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
Libraries, headers and programs that count hardware events, in /opt/papillon.
Environment Modules and Lmod find them in /opt/papillon/share/modulefiles.")
set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES /\\.git/ /\\.cache/ "${PROJECT_SOURCE_DIR}/build[^/]*/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
