find_package(Catch2 REQUIRED)

add_library(test_support STATIC support/shell.cpp)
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

# One program for the *_test.cpp files of a folder, and one CTest test for each file.
function(add_test_folder folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  add_executable(${folder}_tests ${sources})
  target_link_libraries(${folder}_tests PRIVATE test_support ${ARGN})
  add_dependencies(${folder}_tests regbudget_command)
  # Optimising the tests would take longer than running them.
  target_compile_options(${folder}_tests PRIVATE -O0)
  set_target_properties(${folder}_tests PROPERTIES UNITY_BUILD ${REGBUDGET_UNITY} UNITY_BUILD_BATCH_SIZE 0)
  foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME ${folder}/${name} COMMAND ${folder}_tests --filenames-as-tags "[#${name}]")
  endforeach()
endfunction()
target_compile_options(test_support PRIVATE -O0)

add_test_folder(core)
add_test_folder(analysis)
add_test_folder(command regbudget_render regbudget_c)
if(REGBUDGET_PYTHON)
  find_package(Python REQUIRED COMPONENTS Interpreter)
  add_test(NAME python COMMAND Python::Interpreter -m pytest -q -rs -p no:cacheprovider WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(python PROPERTIES
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python;REGBUDGET_COMMAND=$<TARGET_FILE:regbudget_command>")
endif()
find_package(nlohmann_json REQUIRED)
find_package(fmt REQUIRED)
add_test_folder(api nlohmann_json::nlohmann_json fmt::fmt)
include(doc_examples.cmake)

# The file builds as it stands, so a failure below is the mistake's.
add_library(no_mistake OBJECT must_not_compile/mistakes.cpp)
target_link_libraries(no_mistake PRIVATE regbudget::regbudget)
target_compile_options(no_mistake PRIVATE -fno-exceptions -fno-rtti -Wconversion -Werror)
file(STRINGS must_not_compile/mistakes.cpp conditions REGEX "^#(ifdef|elif)")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS must_not_compile/mistakes.cpp)
foreach(condition IN LISTS conditions)
  string(REGEX MATCH "([A-Z_0-9]+)[) ]+// (.+)" matched "${condition}")
  set(mistake ${CMAKE_MATCH_1})
  add_test(NAME must_not_compile/${mistake}
    COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fsyntax-only -I${PROJECT_SOURCE_DIR}/include -D${mistake}
      ${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile/mistakes.cpp)
  set_tests_properties(must_not_compile/${mistake} PROPERTIES PASS_REGULAR_EXPRESSION "${CMAKE_MATCH_2}")
endforeach()

add_test(NAME must_not_compile/CXX17 COMMAND ${CMAKE_CXX_COMPILER} -std=c++17 -fsyntax-only
  -I${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile/mistakes.cpp)
set_tests_properties(must_not_compile/CXX17 PROPERTIES
  PASS_REGULAR_EXPRESSION "error: .?regbudget needs C[+][+]20" FAIL_REGULAR_EXPRESSION "error:.*error:")

if(REGBUDGET_CONFORMANCE)
  add_library(oracle STATIC conformance/oracle.cpp)
  target_include_directories(oracle PRIVATE .)
  target_compile_options(oracle PRIVATE -O0)
  target_link_libraries(oracle PUBLIC llvm_backend nlohmann_json::nlohmann_json)
  add_test_folder(conformance oracle regbudget_render)
  target_compile_definitions(conformance_tests PRIVATE REGBUDGET_CORPUS_DIR="${PROJECT_BINARY_DIR}/corpus")
  add_executable(isa_samples conformance/isa_samples.cpp)
  target_include_directories(isa_samples SYSTEM PRIVATE ${llvm_include})
  target_compile_options(isa_samples PRIVATE -O1)
  target_link_libraries(isa_samples PRIVATE LLVM-22)
  foreach(gpu gfx900 gfx908 gfx90a gfx942 gfx950 gfx1030 gfx1100 gfx1201)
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
  target_link_libraries(fuzzer PRIVATE regbudget_formats -fsanitize=fuzzer)
endif()
