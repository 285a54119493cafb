find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(regbudget_bench ${sources})
target_include_directories(regbudget_bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_definitions(regbudget_bench PRIVATE
  REGBUDGET_SOURCE_DIR="${PROJECT_SOURCE_DIR}" REGBUDGET_BINARY_DIR="${PROJECT_BINARY_DIR}")
target_link_libraries(regbudget_bench PRIVATE regbudget_formats llvm_backend benchmark::benchmark)
add_dependencies(regbudget_bench regbudget_command regbudget_llvm_plugin)
target_include_directories(regbudget_bench SYSTEM PRIVATE ${llvm_include})
