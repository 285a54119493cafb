find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET GLOBAL libelf libzstd minizip yaml-0.1 zlib)
# These two come with no package files.
find_library(REGBUDGET_CSV_LIBRARY csv REQUIRED)
find_library(REGBUDGET_IBERTY_LIBRARY iberty REQUIRED)
# The CMake packages of these have changed names between releases, and their headers have not.
find_path(REGBUDGET_MSGPACK_INCLUDE msgpack.hpp REQUIRED)
find_path(REGBUDGET_RAPIDJSON_INCLUDE rapidjson/writer.h REQUIRED)
find_path(REGBUDGET_UTFCPP_INCLUDE utf8/core.h PATH_SUFFIXES utf8cpp REQUIRED)

# One library for each layer. Most of a file's compile time goes into the headers that it shares with its neighbours,
# so each layer is compiled as one file.
function(add_layer layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main.cpp$")
  add_library(regbudget_${layer} STATIC ${sources})
  target_link_libraries(regbudget_${layer} PUBLIC ${ARGN})
  target_compile_options(regbudget_${layer} PRIVATE $<$<CONFIG:Release>:-O2>)
  set_target_properties(regbudget_${layer} PROPERTIES UNITY_BUILD ${REGBUDGET_UNITY} UNITY_BUILD_BATCH_SIZE 0)
endfunction()

add_layer(support regbudget::regbudget fmt::fmt Threads::Threads PRIVATE ${REGBUDGET_IBERTY_LIBRARY})
target_include_directories(regbudget_support PUBLIC .)
target_include_directories(regbudget_support SYSTEM PRIVATE ${REGBUDGET_UTFCPP_INCLUDE})

add_layer(formats regbudget_support nlohmann_json::nlohmann_json PRIVATE PkgConfig::formats ${REGBUDGET_CSV_LIBRARY})
target_include_directories(regbudget_formats SYSTEM PRIVATE ${REGBUDGET_MSGPACK_INCLUDE})
target_compile_definitions(regbudget_formats PRIVATE MSGPACK_NO_BOOST ZLIB_CONST)

add_layer(answers regbudget_formats)

add_layer(render regbudget_answers)
target_include_directories(regbudget_render SYSTEM PUBLIC ${REGBUDGET_RAPIDJSON_INCLUDE})

add_layer(cli regbudget_render PRIVATE CLI11::CLI11)
# Optimising the flags would take longer than all their runs. But the linker may keep this file's copy of an inline
# function for everyone, so -O0 would slow the readers down.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)

add_executable(regbudget_command cli/main.cpp)
add_executable(regbudget::command ALIAS regbudget_command)
target_link_libraries(regbudget_command PRIVATE regbudget_cli)
set_target_properties(regbudget_command PROPERTIES
  OUTPUT_NAME regbudget EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(regbudget_cli PRIVATE REGBUDGET_SANITIZED)
endif()
