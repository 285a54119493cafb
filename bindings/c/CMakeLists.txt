add_library(regbudget_c STATIC regbudget.cpp)
add_library(regbudget::c ALIAS regbudget_c)
# A plain path, so that linking it asks neither for C++20 nor for the C++ headers.
target_include_directories(regbudget_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_features(regbudget_c PRIVATE cxx_std_20)
target_compile_options(regbudget_c PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions;-fno-rtti>")
set_target_properties(regbudget_c PROPERTIES EXPORT_NAME c POSITION_INDEPENDENT_CODE ON
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT PROJECT_IS_TOP_LEVEL)
  # A host that wants only the headers sees nothing of it.
  set_target_properties(regbudget_c PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
endif()
