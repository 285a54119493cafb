# One library for each layer. Most of a file's compile time goes into the headers that it shares with its neighbours,
# so each layer is compiled as one file.
function(add_layer layer)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${layer}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main.cpp$")
  add_library(regbudget_${layer} STATIC ${sources})
  target_link_libraries(regbudget_${layer} PUBLIC ${ARGN})
  target_compile_options(regbudget_${layer} PRIVATE $<$<CONFIG:Release>:-O2>)
  set_target_properties(regbudget_${layer} PROPERTIES UNITY_BUILD ${REGBUDGET_UNITY} UNITY_BUILD_BATCH_SIZE 0
    # The Python module links these too.
    POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

add_layer(support regbudget::regbudget regbudget_uses_fmt Threads::Threads
  PRIVATE regbudget_uses_iberty regbudget_uses_utfcpp)
target_include_directories(regbudget_support PUBLIC .)
add_layer(formats regbudget_support regbudget_uses_json regbudget_uses_elf PRIVATE regbudget_uses_archive regbudget_uses_csv
  regbudget_uses_msgpack regbudget_uses_sqlite regbudget_uses_toml regbudget_uses_yaml regbudget_uses_zlib regbudget_uses_zstd)
add_layer(discovery regbudget_formats)
add_layer(answers regbudget_discovery)
# From the installed command to the installed plug-in.
include(GNUInstallDirs)
file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(regbudget_answers PRIVATE REGBUDGET_LIBRARY_FOLDER="${library_folder}")
# The readers and the analyses spend their time in small functions, and in so large a file GCC stops inlining early.
foreach(layer formats answers)
  target_compile_options(regbudget_${layer} PRIVATE $<$<CONFIG:Release>:-O3>
    $<$<CXX_COMPILER_ID:GNU>:--param=inline-unit-growth=100>)
endforeach()
add_layer(render regbudget_answers)
add_layer(cli regbudget_render PRIVATE regbudget_uses_cli11)
# Optimising the flags would take longer than all their runs. But the linker may keep this file's copy of an inline
# function for everyone, so -O0 would slow the readers down.
# The sanitized build has the type None, and its tests start the command thousands of times.
set_source_files_properties(cli/command_line.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release,None>:-O1>)

add_executable(regbudget_command cli/main.cpp)
add_executable(regbudget::command ALIAS regbudget_command)
target_link_libraries(regbudget_command PRIVATE regbudget_cli)
set_target_properties(regbudget_command PROPERTIES
  OUTPUT_NAME regbudget EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(regbudget_cli PRIVATE REGBUDGET_SANITIZED)
endif()
