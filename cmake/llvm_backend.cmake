# LLVM 22's AMDGPU back end, as the peer of the conformance tests and benchmarks.
# Only the static libraries export the back end's functions, so this asks llvm-config and not find_package.
find_program(REGBUDGET_LLVM_CONFIG llvm-config-22 REQUIRED)
execute_process(COMMAND ${REGBUDGET_LLVM_CONFIG} --includedir
  OUTPUT_VARIABLE llvm_include OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
execute_process(COMMAND ${REGBUDGET_LLVM_CONFIG} --link-static --ldflags --libs amdgpu mirparser --system-libs
  OUTPUT_VARIABLE llvm_libraries COMMAND_ERROR_IS_FATAL ANY)
separate_arguments(llvm_libraries UNIX_COMMAND "${llvm_libraries}")

add_library(llvm_backend STATIC ${PROJECT_SOURCE_DIR}/tests/conformance/llvm_backend.cpp)
target_include_directories(llvm_backend PUBLIC ${PROJECT_SOURCE_DIR}/tests/conformance)
target_include_directories(llvm_backend SYSTEM PRIVATE ${llvm_include})
target_link_libraries(llvm_backend PRIVATE ${llvm_libraries})
target_link_options(llvm_backend INTERFACE -fuse-ld=gold)
