# Two libraries, since only the passes need the C++ runtime.
add_library(regbudget_c STATIC regbudget.cpp)
add_library(regbudget_c_passes STATIC passes.cpp)
target_compile_options(regbudget_c PRIVATE "$<$<CXX_COMPILER_ID:GNU,Clang,AppleClang>:-fno-exceptions;-fno-rtti>")
target_link_libraries(regbudget_c_passes PUBLIC regbudget_c)

foreach(name c c_passes)
  add_library(regbudget::${name} ALIAS regbudget_${name})
  # A plain path, so that linking it asks neither for C++20 nor for the C++ headers.
  target_include_directories(regbudget_${name} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_compile_features(regbudget_${name} PRIVATE cxx_std_20)
  set_target_properties(regbudget_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  if(NOT PROJECT_IS_TOP_LEVEL)
    # A host that wants only the headers sees nothing of it.
    set_target_properties(regbudget_${name} PROPERTIES EXCLUDE_FROM_ALL ON EXPORT_COMPILE_COMMANDS OFF)
  endif()
endforeach()
