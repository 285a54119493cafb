# The script behind regbudget_add_check's <name>_update. It names the files from the working folder, so that the
# baseline has no absolute path and can be committed.
foreach(file IN LISTS files)
  cmake_path(RELATIVE_PATH file)
  list(APPEND names ${file})
endforeach()
execute_process(COMMAND ${command} inspect ${names} --json ${read_code} OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${baseline} "${text}")
