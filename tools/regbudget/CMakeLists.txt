find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(formats REQUIRED IMPORTED_TARGET GLOBAL libelf libzstd yaml-0.1 zlib)
# Its CMake package has changed names between releases, and the header has not.
find_path(REGBUDGET_MSGPACK_INCLUDE msgpack.hpp REQUIRED)

# The parsers of our own, apart so that a fuzzer needs nothing else.
file(GLOB parser_sources CONFIGURE_DEPENDS readers/*/*.cpp)
add_library(regbudget_parsers STATIC ${parser_sources} render/progress.cpp)
target_include_directories(regbudget_parsers PUBLIC .)
target_include_directories(regbudget_parsers SYSTEM PRIVATE ${REGBUDGET_MSGPACK_INCLUDE})
target_compile_definitions(regbudget_parsers PRIVATE MSGPACK_NO_BOOST)
target_link_libraries(regbudget_parsers PUBLIC regbudget::regbudget fmt::fmt Threads::Threads PRIVATE PkgConfig::formats)

# Everything else but the flags, so that tests and benchmarks can call it.
file(GLOB sources CONFIGURE_DEPENDS commands/*.cpp readers/*.cpp render/*.cpp)
list(FILTER sources EXCLUDE REGEX "/progress.cpp$")
add_library(regbudget_tool STATIC arguments.cpp ${sources})
target_link_libraries(regbudget_tool PUBLIC regbudget_parsers nlohmann_json::nlohmann_json PRIVATE ICU::uc)

add_executable(regbudget_command main.cpp command_line.cpp)
add_executable(regbudget::command ALIAS regbudget_command)
target_link_libraries(regbudget_command PRIVATE regbudget_tool CLI11::CLI11)
set_target_properties(regbudget_command PROPERTIES
  OUTPUT_NAME regbudget EXPORT_NAME command RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Most of the build time goes into optimising these, and little of the run time.
target_compile_options(regbudget_command PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(regbudget_tool PRIVATE $<$<CONFIG:Release>:-O2>)

if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  target_compile_definitions(regbudget_command PRIVATE REGBUDGET_SANITIZED)
endif()
