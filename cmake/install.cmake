# What `cmake --install` delivers, for this project or inside a host's.
include(CMakePackageConfigHelpers)

# The library is only headers, so its package files go where any architecture finds them.
set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/regbudget)
install(DIRECTORY include/regbudget TYPE INCLUDE)
install(TARGETS regbudget EXPORT regbudget)
install(EXPORT regbudget NAMESPACE regbudget:: FILE regbudget-targets.cmake DESTINATION ${package_dir})
write_basic_package_version_file(regbudget-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(FILES cmake/regbudget-config.cmake cmake/regbudget-baseline.cmake cmake/regbudget-check.cmake cmake/regbudget-optimize.cmake
  ${PROJECT_BINARY_DIR}/regbudget-config-version.cmake DESTINATION ${package_dir})

# Relative to the file itself, so that an unpacked archive works anywhere.
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/regbudget.pc.in regbudget.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/regbudget.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

# The C interface is installed if it was built, so that the headers alone need no build.
install(TARGETS regbudget_c regbudget_c_passes EXPORT regbudget-c OPTIONAL)
# This export only lets a host export a target that links ours. It is never installed, since it would ask for C++.
install(EXPORT regbudget-c NAMESPACE regbudget:: FILE unused.cmake DESTINATION ${package_dir} EXCLUDE_FROM_ALL)
install(DIRECTORY bindings/c/include/regbudget TYPE INCLUDE)
file(RELATIVE_PATH pkgconfig_to_libraries ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH package_to_libraries ${CMAKE_INSTALL_FULL_DATADIR}/cmake/regbudget ${CMAKE_INSTALL_FULL_LIBDIR})
# A host in C is linked by its C compiler, which adds none of these.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(FILTER cxx_runtime INCLUDE REGEX "^(m|.*c[+][+].*)$")
list(JOIN cxx_runtime " -l" cxx_runtime_flags)
configure_file(cmake/regbudget-c-passes.pc.in regbudget-c-passes.pc @ONLY)
configure_file(cmake/regbudget-c.pc.in regbudget-c.pc @ONLY)
configure_file(cmake/regbudget-c.cmake.in regbudget-c.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/regbudget-c.pc ${PROJECT_BINARY_DIR}/regbudget-c-passes.pc
  DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)
install(FILES ${PROJECT_BINARY_DIR}/regbudget-c.cmake DESTINATION ${package_dir})

if(REGBUDGET_COMMAND)
  install(TARGETS regbudget_command EXPORT regbudget-command)
  install(EXPORT regbudget-command NAMESPACE regbudget:: DESTINATION ${package_dir})
endif()
if(REGBUDGET_LLVM_PLUGIN)
  install(TARGETS regbudget_llvm_plugin EXPORT regbudget-llvm LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  install(EXPORT regbudget-llvm NAMESPACE regbudget:: DESTINATION ${package_dir})
endif()
