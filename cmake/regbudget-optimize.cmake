# regbudget_optimize(<target>)
#
# Builds the target's kernels with the plug-in for clang. That is the one built or installed with this package, unless
# REGBUDGET_PLUGIN names one that was built for your compiler.
function(regbudget_optimize target)
  if(ARGN OR NOT TARGET "${target}")
    message(FATAL_ERROR "regbudget_optimize(${ARGV}): expected the name of one target")
  elseif(REGBUDGET_PLUGIN)
    set(plugin ${REGBUDGET_PLUGIN})
  elseif(TARGET regbudget::llvm_plugin)
    set(plugin $<TARGET_FILE:regbudget::llvm_plugin>)
    add_dependencies(${target} regbudget::llvm_plugin)
  else()
    message(FATAL_ERROR "regbudget_optimize(${target}): regbudget was built without REGBUDGET_LLVM_PLUGIN; "
      "turn that on, or set REGBUDGET_PLUGIN to a regbudget-llvm.so")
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
