# Builds and runs every C++ block of the docs. One without a main() becomes the body of one. One with several
# assertions runs under -DNDEBUG too. scripts/check-docs follows the tutorials.
file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/how-to/*.md
  ${PROJECT_SOURCE_DIR}/docs/reference/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})
set(prelude "#include <cassert>
#include <regbudget/regbudget.hpp>
#include <regbudget/words.hpp>
using namespace regbudget;")

set(analysis_headers "#include <regbudget/analysis/assign.hpp>
#include <regbudget/analysis/check_assignment.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/tracker.hpp>")
set(last_assert "#include <cstdlib>\n#define last_assert(...) ((__VA_ARGS__) ? void() : std::abort())")

function(add_doc_example name code)
  file(CONFIGURE OUTPUT docs/${name}.cpp CONTENT "@code@" @ONLY)
  add_executable(doc_${name} ${CMAKE_CURRENT_BINARY_DIR}/docs/${name}.cpp)
  target_link_libraries(doc_${name} PRIVATE regbudget::regbudget)
  target_compile_options(doc_${name} PRIVATE -O0 ${ARGN})
  set_target_properties(doc_${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME docs/${name} COMMAND doc_${name})
endfunction()

foreach(page IN LISTS pages)
  get_filename_component(page_name ${page} NAME_WE)
  file(READ ${page} rest)
  set(number 0)
  while(rest MATCHES "```cpp\n([^`]*)```(.*)")
    set(code "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    math(EXPR number "${number} + 1")
    if(NOT code MATCHES "int main")
      set(headers "")
      if(page_name STREQUAL analysis)
        set(headers "${analysis_headers}")
      endif()
      set(code "${headers}\n${prelude}\nint main() {\n${code}}\n")
    endif()
    add_doc_example(${page_name}_${number} "${code}" -UNDEBUG)
    # Only the last assertion stays, so that it fails if the example does its work inside another.
    string(REGEX REPLACE "(.*[^_])assert[(]" "\\1last_assert(" code "${code}")
    if(code MATCHES "[^_]assert[(]")
      add_doc_example(${page_name}_${number}_ndebug "${last_assert}\n${code}" -DNDEBUG -Wno-unused -Wno-unused-variable)
    endif()
  endwhile()
endforeach()
