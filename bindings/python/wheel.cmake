# What goes into the wheel beside the Python sources. `auditwheel repair` adds the libraries themselves.
install(TARGETS _core LIBRARY DESTINATION regbudget)

# The texts are those that came with the very libraries that were linked.
set(licences ${SKBUILD_METADATA_DIR}/licenses)
foreach(package IN LISTS linked_packages)
  string(REGEX REPLACE "^lib|[0-9]?g?(-cxx)?-dev$" "" name ${package})
  file(GLOB texts /usr/share/doc/${package}/copyright /usr/share/licenses/*${name}*/*)
  if(NOT texts)
    message(WARNING "The licence of ${package} was not found. Add it before you pass this wheel on.")
  endif()
  install(FILES ${texts} DESTINATION ${licences}/${package})
endforeach()
# Debian's files refer to these.
file(GLOB texts /usr/share/common-licenses/*GPL-[23]* /usr/share/common-licenses/Apache*)
install(FILES ${texts} DESTINATION ${licences}/common)
file(GLOB_RECURSE texts ${NB_DIR}/../nanobind-*.dist-info/*LICENSE*)
install(FILES ${texts} DESTINATION ${licences}/nanobind)
