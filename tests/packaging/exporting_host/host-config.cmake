include(CMakeFindDependencyMacro)
find_dependency(regbudget 1.2)
include(${CMAKE_CURRENT_LIST_DIR}/host.cmake)
