# What goes into the wheel beside the Python sources: the module, the libraries that manylinux lacks, and the licences.
set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN/lib)
# The old kind of search path also holds for what those libraries need in turn.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)
install(TARGETS _core LIBRARY DESTINATION regbudget)
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES MODULES $<TARGET_FILE:_core> RESOLVED_DEPENDENCIES_VAR needed
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|z|dl|rt|pthread|gcc_s|stdc[+][+])[.]so")
  file(MAKE_DIRECTORY ${CMAKE_INSTALL_PREFIX}/regbudget/lib)
  foreach(library IN LISTS needed)
    cmake_path(GET library FILENAME name)
    file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}/regbudget/lib/${name})
  endforeach()
]])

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
