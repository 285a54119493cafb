# regbudget_add_check(<name> TARGET <target> [MIN_WAVES <n>] [NO_SPILLS] [MAX_SPILLS <n>] [NO_LOOP_SPILLS] [NO_SCRATCH]
#                     [MAX_SCRATCH <bytes>] [BASELINE <file>] [ONLY_NEW] [OPTIONS <flag>...])
#
# Adds a CTest test that runs `regbudget check` on what the target builds. With a baseline, the target <name>_update
# writes that file anew. The command is the one built or installed with this package; failing that,
# REGBUDGET_EXECUTABLE or the one on the PATH.
function(regbudget_add_check name)
  set(switches NO_SPILLS NO_LOOP_SPILLS NO_SCRATCH ONLY_NEW)
  set(limits MIN_WAVES MAX_SPILLS MAX_SCRATCH)
  cmake_parse_arguments(PARSE_ARGV 1 arg "${switches}" "TARGET;BASELINE;${limits}" "OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT TARGET "${arg_TARGET}")
    message(FATAL_ERROR "regbudget_add_check(${name}): expected TARGET <target>, then rules such as MIN_WAVES <n> or BASELINE <file>")
  endif()

  if(TARGET regbudget::command)
    set(command $<TARGET_FILE:regbudget::command>)
  else()
    find_program(REGBUDGET_EXECUTABLE regbudget REQUIRED)
    set(command ${REGBUDGET_EXECUTABLE})
  endif()

  get_target_property(type ${arg_TARGET} TYPE)
  if(type STREQUAL "OBJECT_LIBRARY")
    set(files $<TARGET_OBJECTS:${arg_TARGET}>)
  else()
    set(files $<TARGET_FILE:${arg_TARGET}>)
  endif()
  set(arguments ${files})
  foreach(rule IN LISTS switches limits)
    string(TOLOWER --${rule} flag)
    string(REPLACE _ - flag ${flag})
    if(rule IN_LIST limits AND DEFINED arg_${rule})
      list(APPEND arguments ${flag} ${arg_${rule}})
    elseif(arg_${rule})
      list(APPEND arguments ${flag})
    endif()
  endforeach()
  if(DEFINED arg_BASELINE)
    get_filename_component(baseline "${arg_BASELINE}" ABSOLUTE)
    list(APPEND arguments --baseline "${baseline}")
    # ONLY_NEW waives a rule on spills only as far as the baseline has the figures that the code shows.
    set(read_code "")
    if(arg_ONLY_NEW AND (arg_NO_SPILLS OR arg_NO_LOOP_SPILLS OR DEFINED arg_MAX_SPILLS))
      set(read_code --read-code)
    endif()
    # A failed run must not cost the old baseline.
    add_custom_target(${name}_update
      COMMAND ${command} inspect ${files} --json ${read_code} > "${baseline}.new"
      COMMAND ${CMAKE_COMMAND} -E rename "${baseline}.new" "${baseline}"
      COMMAND_EXPAND_LISTS VERBATIM)
    add_dependencies(${name}_update ${arg_TARGET})
  endif()
  add_test(NAME ${name} COMMAND ${command} check ${arguments} ${arg_OPTIONS} COMMAND_EXPAND_LISTS)
endfunction()
