include(${CMAKE_CURRENT_LIST_DIR}/regbudget-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/regbudget-c.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/regbudget-command.cmake OPTIONAL)
include(${CMAKE_CURRENT_LIST_DIR}/regbudget-check.cmake)
