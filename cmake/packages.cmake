# What our own packages hold beyond install.cmake, and how CPack makes them.
set(single_header ${PROJECT_BINARY_DIR}/regbudget_single.hpp)
install(CODE "set(OUTPUT \"${single_header}\")")
install(SCRIPT cmake/single-header.cmake)
install(FILES ${single_header} TYPE INCLUDE)

install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
# `./dev page` writes it.
install(FILES ${PROJECT_BINARY_DIR}/regbudget.html TYPE DOC OPTIONAL)

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The regbudget authors")
set(CPACK_PACKAGE_VENDOR "The regbudget authors")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
