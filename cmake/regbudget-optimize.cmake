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

  # Without the language HIP, the C++ compiler builds the kernels.
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  set(language CXX)
  if(HIP IN_LIST languages)
    set(language HIP)
  endif()
  if(NOT CMAKE_${language}_COMPILER_ID STREQUAL "Clang")
    message(FATAL_ERROR "regbudget_optimize(${target}): the ${language} compiler is not clang")
  endif()

  # With -fgpu-rdc, and from clang 23 on, the linker generates the device code.
  set(for_linker "SHELL:--start-no-unused-arguments -Xoffload-linker \"--load-pass-plugin=${plugin}\" --end-no-unused-arguments")
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:-fplugin=${plugin};${for_linker}>")
  get_target_property(type ${target} TYPE)
  set(scope PRIVATE)
  if(type MATCHES "STATIC_LIBRARY|OBJECT_LIBRARY")
    set(scope INTERFACE)
  endif()
  target_link_options(${target} ${scope} "$<BUILD_INTERFACE:$<$<LINK_LANGUAGE:${language}>:${for_linker}>>")
endfunction()
