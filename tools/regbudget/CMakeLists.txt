find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json 3.11 REQUIRED)

# Everything but the flags, so that tests and benchmarks can call it.
file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp readers/*.cpp readers/*/*.cpp render/*.cpp)
add_library(regbudget_tool STATIC arguments.cpp ${sources})
target_include_directories(regbudget_tool PUBLIC .)
target_link_libraries(regbudget_tool
  PUBLIC regbudget::regbudget fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE ICU::uc)

add_executable(regbudget_command main.cpp command_line.cpp)
target_link_libraries(regbudget_command PRIVATE regbudget_tool CLI11::CLI11)
set_target_properties(regbudget_command PROPERTIES OUTPUT_NAME regbudget RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
