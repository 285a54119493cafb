# A project that fetches regbudget, and exports a static library which uses it.
cmake_minimum_required(VERSION 3.22)
project(host CXX)

include(FetchContent)
set(REGBUDGET_INSTALL ON)
FetchContent_Declare(regbudget GIT_REPOSITORY file://${SOURCE} GIT_TAG main)
FetchContent_MakeAvailable(regbudget)

add_library(host STATIC host.cpp)
target_link_libraries(host PUBLIC regbudget::regbudget PRIVATE regbudget::c)
install(TARGETS host EXPORT host)
install(EXPORT host NAMESPACE host:: DESTINATION lib/cmake/host)
install(FILES host-config.cmake DESTINATION lib/cmake/host)
