# regbudget_optimize(<target> [SOURCE <file> RECIPE <file>])
#
# Builds the target's kernels with the plug-in for clang. That is the one built or installed with this package, unless
# REGBUDGET_PLUGIN names one that was built for your compiler. With SOURCE, it builds only that file, and as a recipe of
# `regbudget tune --output` says.
function(regbudget_optimize target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "SOURCE;RECIPE" "")
  if(NOT TARGET "${target}" OR (ARGN AND (arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCE OR NOT arg_RECIPE)))
    message(FATAL_ERROR "regbudget_optimize(${ARGV}): expected a target, and then nothing or SOURCE <file> RECIPE <file>")
  endif()
  set(recipe "")
  if(arg_RECIPE)
    cmake_path(ABSOLUTE_PATH arg_RECIPE NORMALIZE)
    file(READ "${arg_RECIPE}" recipe)
  endif()

  set(plugin "")
  if(arg_RECIPE AND NOT recipe MATCHES "-fpass-plugin=")
    # The recipe needs none.
  elseif(REGBUDGET_PLUGIN)
    set(plugin ${REGBUDGET_PLUGIN})
  elseif(TARGET regbudget::llvm_plugin)
    set(plugin $<TARGET_FILE:regbudget::llvm_plugin>)
    add_dependencies(${target} regbudget::llvm_plugin)
  else()
    message(FATAL_ERROR "regbudget_optimize(${target}): regbudget was built without REGBUDGET_LLVM_PLUGIN; "
      "turn that on, or set REGBUDGET_PLUGIN to a regbudget-llvm.so")
  endif()

  if(arg_RECIPE)
    _regbudget_apply_recipe(${target} "${arg_SOURCE}" "${arg_RECIPE}" "${recipe}" "${plugin}")
    return()
  endif()

  # The C++ compiler may build kernels too. Beside a HIP compiler of another release, it could not load the same plug-in.
  set(languages "")
  if(CMAKE_HIP_COMPILER_ID STREQUAL "Clang")
    set(languages HIP)
  endif()
  if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND (NOT languages OR CMAKE_CXX_COMPILER_VERSION STREQUAL CMAKE_HIP_COMPILER_VERSION))
    list(APPEND languages CXX)
  endif()
  if(NOT languages)
    message(FATAL_ERROR "regbudget_optimize(${target}): neither the HIP nor the C++ compiler is clang")
  endif()
  list(JOIN languages , languages)

  # With -fgpu-rdc, and from clang 23 on, the linker generates the device code.
  set(for_linker "SHELL:--start-no-unused-arguments -Xoffload-linker \"--load-pass-plugin=${plugin}\" --end-no-unused-arguments")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${languages}>:-fplugin=${plugin};${for_linker}>")
  get_target_property(type ${target} TYPE)
  set(scope PRIVATE)
  if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY")
    set(scope INTERFACE)
  endif()
  target_link_options(${target} ${scope} "$<BUILD_INTERFACE:$<$<LINK_LANGUAGE:${languages}>:${for_linker}>>")
endfunction()

# A recipe has the paths of the machine that wrote it, so the compiler gets a copy with those of this one.
function(_regbudget_apply_recipe target source path text plugin)
  cmake_path(ABSOLUTE_PATH source NORMALIZE)
  if(NOT EXISTS "${source}")
    message(FATAL_ERROR "regbudget_optimize(${target}): there is no source file ${source}")
  endif()
  cmake_path(GET path PARENT_PATH folder)
  string(REGEX REPLACE "csv-path=[^\n]*/" "csv-path=${folder}/" text "${text}")
  string(REGEX REPLACE "-fpass-plugin=[^\n]*\"" "-fpass-plugin=${plugin}\"" text "${text}")
  string(MD5 name "${path}")
  set(copy "${CMAKE_CURRENT_BINARY_DIR}/regbudget-${name}.recipe")
  file(GENERATE OUTPUT "${copy}" CONTENT "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS "@${copy}")
  set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS "${copy}")
endfunction()
