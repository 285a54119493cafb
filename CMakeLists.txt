cmake_minimum_required(VERSION 3.22)

file(STRINGS include/regbudget/version.hpp version_lines REGEX "^#define REGBUDGET_VERSION_")
string(REGEX MATCHALL "[0-9]+" version_parts "${version_lines}")
list(JOIN version_parts "." version)
project(regbudget VERSION ${version} DESCRIPTION "Register budgets and occupancy of AMD GPU kernels" LANGUAGES CXX)

include(GNUInstallDirs)
add_library(regbudget INTERFACE)
add_library(regbudget::regbudget ALIAS regbudget)
target_compile_features(regbudget INTERFACE cxx_std_20)
target_include_directories(regbudget INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# A project that embeds this one gets the headers and nothing else.
option(REGBUDGET_COMMAND "Build the regbudget command" ${PROJECT_IS_TOP_LEVEL})
option(REGBUDGET_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(REGBUDGET_CONFORMANCE "Build the tests that need LLVM 22" OFF)
option(REGBUDGET_BENCH "Build the benchmarks, which need LLVM 22" OFF)
option(REGBUDGET_FUZZ "Build the libFuzzer program, which needs Clang" OFF)
option(REGBUDGET_UNITY "Compile each layer of the tools, and each test program, as one file" ON)
option(REGBUDGET_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_STANDARD 20)
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
    add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow
      $<$<BOOL:${REGBUDGET_WERROR}>:-Werror>)
    # GCC 12 sees overlaps in std::string's operator+ that are not there. Clang 22 objects to Catch2's __COUNTER__,
    # and to the insides of libstdc++ 12's stable_sort.
    add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>
      "$<$<CXX_COMPILER_ID:Clang>:-Wno-unknown-warning-option;-Wno-c2y-extensions;-Wno-deprecated-declarations>")
  endif()
endif()

include(cmake/regbudget-check.cmake)
if(REGBUDGET_COMMAND)
  add_subdirectory(tools)
endif()
if(REGBUDGET_CONFORMANCE OR REGBUDGET_BENCH)
  include(cmake/llvm_backend.cmake)
endif()
if(REGBUDGET_COMMAND AND REGBUDGET_TESTS)
  enable_testing()
  add_subdirectory(examples)
  add_subdirectory(tests)
endif()
if(REGBUDGET_BENCH)
  add_subdirectory(bench)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
