find_package(Python 3.10 COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  message(FATAL_ERROR "The Python package needs Python 3.10 or later with its headers: sudo apt-get install python3-dev")
endif()
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
# Our warnings are not for nanobind's own code.
get_directory_property(warnings COMPILE_OPTIONS)
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
find_package(nanobind CONFIG REQUIRED)

# In a domain of its own, our translation of exceptions does not reach other modules.
nanobind_add_module(_core NB_DOMAIN regbudget NOMINSIZE NB_SUPPRESS_WARNINGS native/module.cpp native/files.cpp
  native/occupancy.cpp native/pool.cpp native/rebuild.cpp native/tuning.cpp)
target_compile_options(_core PRIVATE ${warnings} $<$<CONFIG:Release>:-O2>)
target_link_libraries(_core PRIVATE regbudget_cli)
# No symbol of the libraries inside may stand in for another module's.
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(_core PROPERTIES UNITY_BUILD ${REGBUDGET_UNITY})

if(SKBUILD)
  include(wheel.cmake)
else()
  # With build/python on its path, Python imports the checkout's sources and this build's module.
  set(package ${PROJECT_BINARY_DIR}/python/regbudget)
  set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${package})
  file(MAKE_DIRECTORY ${package})
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/regbudget regbudget/*.py)
  foreach(source IN LISTS sources ITEMS results)
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/regbudget/${source} ${package}/${source} SYMBOLIC)
  endforeach()
endif()
