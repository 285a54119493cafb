find_package(Catch2 REQUIRED)

add_library(test_support STATIC support/files.cpp)
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PRIVATE
  REGBUDGET_SOURCE_DIR="${PROJECT_SOURCE_DIR}" REGBUDGET_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC regbudget::regbudget)
if(Catch2_VERSION VERSION_LESS 3)
  target_sources(test_support PRIVATE support/catch2_main.cpp)
  target_link_libraries(test_support PUBLIC Catch2::Catch2)
else()
  target_link_libraries(test_support PUBLIC Catch2::Catch2WithMain)
endif()

find_package(nlohmann_json REQUIRED)
target_link_libraries(test_support PUBLIC nlohmann_json::nlohmann_json)
target_compile_options(test_support PRIVATE -O0)

# One program for the *_test.cpp files of some folders, and one CTest test for each file. Its label is the program's name.
function(add_test_program program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FOLDERS;LIBRARIES")
  list(TRANSFORM arg_FOLDERS APPEND /*_test.cpp)
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${arg_FOLDERS})
  add_executable(${program}_tests ${sources})
  target_link_libraries(${program}_tests PRIVATE test_support ${arg_LIBRARIES})
  # Optimising most tests would take longer than running them.
  target_compile_options(${program}_tests PRIVATE -O0)
  set_target_properties(${program}_tests PROPERTIES UNITY_BUILD ${REGBUDGET_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  foreach(source IN LISTS sources)
    get_filename_component(file ${source} NAME_WE)
    string(REPLACE _test.cpp "" name ${source})
    add_test(NAME ${name} COMMAND ${program}_tests --filenames-as-tags "[#${file}]")
    set_tests_properties(${name} PROPERTIES LABELS ${program})
  endforeach()
endfunction()

add_test_program(library FOLDERS library)
add_test_program(analysis FOLDERS library/analysis)
# These search and plan, so they run ten times as fast with a little optimisation.
target_compile_options(analysis_tests PRIVATE -Og)
find_package(fmt QUIET)
if(fmt_FOUND)
  target_link_libraries(library_tests PRIVATE fmt::fmt)
  target_compile_definitions(library_tests PRIVATE REGBUDGET_HAS_FMT)
endif()
include(doc_examples.cmake)

# The file builds as it stands, so a failure below is the mistake's.
add_library(no_mistake OBJECT library/must_not_compile/mistakes.cpp)
target_link_libraries(no_mistake PRIVATE regbudget::regbudget)
target_compile_options(no_mistake PRIVATE -fno-exceptions -fno-rtti -Wconversion -Werror)
file(STRINGS library/must_not_compile/mistakes.cpp conditions REGEX "^#(ifdef|elif)")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS library/must_not_compile/mistakes.cpp)
foreach(condition IN LISTS conditions)
  string(REGEX MATCH "([A-Z_0-9]+)[) ]+// (.+)" matched "${condition}")
  set(mistake ${CMAKE_MATCH_1})
  add_test(NAME must_not_compile/${mistake}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include -D${mistake}
      ${CMAKE_CURRENT_SOURCE_DIR}/library/must_not_compile/mistakes.cpp)
  set_tests_properties(must_not_compile/${mistake} PROPERTIES PASS_REGULAR_EXPRESSION "${CMAKE_MATCH_2}")
endforeach()

add_test(NAME must_not_compile/CXX17 COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only
  -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/library/must_not_compile/mistakes.cpp)
set_tests_properties(must_not_compile/CXX17 PROPERTIES
  PASS_REGULAR_EXPRESSION "error: .?regbudget needs C[+][+]20" FAIL_REGULAR_EXPRESSION "error:.*error:")

add_test(NAME printing_includes_no_analysis COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -M -x c++
  -I. regbudget/ostream.hpp regbudget/hash.hpp WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/include)
set_tests_properties(printing_includes_no_analysis PROPERTIES FAIL_REGULAR_EXPRESSION "regbudget/analysis/")

if(NOT REGBUDGET_COMMAND)
  return()
endif()

target_sources(test_support PRIVATE support/shell.cpp)
add_test_program(tools FOLDERS tools tools/* bindings/c LIBRARIES regbudget_render regbudget_c_passes)
add_dependencies(tools_tests regbudget_command)

function(add_python_test name label)
  add_test(NAME ${name} COMMAND Python::Interpreter -m pytest -q -rs -p no:cacheprovider ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/bindings/python)
  set_tests_properties(${name} PROPERTIES LABELS ${label}
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;REGBUDGET_COMMAND=$<TARGET_FILE:regbudget_command>")
endfunction()
if(REGBUDGET_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_python_test(bindings/python python --ignore-glob *test_triton*)
endif()
if(REGBUDGET_PYTHON AND REGBUDGET_CONFORMANCE)
  add_python_test(conformance/triton conformance test_triton.py test_triton_hook.py)
endif()

if(REGBUDGET_CONFORMANCE)
  add_library(oracle STATIC conformance/oracle.cpp)
  target_include_directories(oracle PRIVATE .)
  target_compile_options(oracle PRIVATE -O0)
  target_link_libraries(oracle PUBLIC llvm_backend nlohmann_json::nlohmann_json)
  add_test_program(conformance FOLDERS conformance LIBRARIES oracle regbudget_render)
  add_dependencies(conformance_tests regbudget_command regbudget_llvm_plugin toy_compiler)
  # ./dev conform makes the corpus and installs that compiler.
  target_compile_definitions(conformance_tests PRIVATE REGBUDGET_CORPUS_DIR="${PROJECT_BINARY_DIR}/corpus"
    REGBUDGET_CLANG_23="${PROJECT_BINARY_DIR}/clang23/bin/clang"
    REGBUDGET_PLUGIN="$<TARGET_FILE:regbudget_llvm_plugin>"
    REGBUDGET_TOY_COMPILER="$<TARGET_FILE:toy_compiler>")
  add_executable(isa_samples conformance/isa_samples.cpp)
  target_include_directories(isa_samples SYSTEM PRIVATE ${llvm_include})
  target_compile_options(isa_samples PRIVATE -O1)
  target_link_libraries(isa_samples PRIVATE LLVM-22)
  foreach(gpu gfx900 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201 gfx1250)
    set(samples ${PROJECT_BINARY_DIR}/corpus/isa/${gpu}.tsv)
    add_custom_command(OUTPUT ${samples} DEPENDS isa_samples
      COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/corpus/isa
      COMMAND isa_samples ${gpu} > ${samples})
    target_sources(conformance_tests PRIVATE ${samples})
  endforeach()
  add_executable(record_llvm EXCLUDE_FROM_ALL conformance/record.cpp)
  target_link_libraries(record_llvm PRIVATE oracle)
endif()

if(REGBUDGET_FUZZ)
  add_executable(fuzzer fuzz/fuzzer.cpp)
  target_include_directories(fuzzer PRIVATE .)
  target_link_libraries(fuzzer PRIVATE regbudget_discovery -fsanitize=fuzzer)
endif()

# scripts/make-page builds this file as WebAssembly. The target only shows it to clang-tidy.
add_library(page_binding OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/bindings/web/page.cpp)
target_link_libraries(page_binding PRIVATE regbudget::regbudget)
