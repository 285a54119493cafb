# Hosts that cannot compile C++20. scripts/check-packaging copies the C examples here.
cmake_minimum_required(VERSION 3.22)
project(c_consumer C CXX)
find_package(regbudget 1.1 REQUIRED)

add_executable(c99 budget_from_c.c)
add_executable(cxx17 main.cpp)
add_executable(passes allocate_from_c.c)
target_link_libraries(passes PRIVATE regbudget::c_passes)
foreach(host c99 cxx17 passes)
  target_link_libraries(${host} PRIVATE regbudget::c)
  target_compile_options(${host} PRIVATE -Wall -Wextra -Wpedantic -Werror)
  set_target_properties(${host} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 17 CXX_EXTENSIONS OFF NO_SYSTEM_FROM_IMPORTED ON)
endforeach()
