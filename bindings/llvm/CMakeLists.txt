enable_language(C)
find_package(LLVM REQUIRED CONFIG HINTS /usr/lib/llvm-22)
if(LLVM_VERSION_MAJOR LESS 21)
  message(FATAL_ERROR "The plug-in needs LLVM 21 or later, and ${LLVM_DIR} has ${LLVM_PACKAGE_VERSION}. Set LLVM_DIR.")
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
# It links no library of LLVM: the compiler that loads it has them, and a second copy would not be heard.
add_library(regbudget_llvm_plugin MODULE ${sources} ${PROJECT_SOURCE_DIR}/tools/formats/opcodes.cpp)
add_library(regbudget::llvm_plugin ALIAS regbudget_llvm_plugin)
target_link_libraries(regbudget_llvm_plugin PRIVATE regbudget::regbudget)
target_include_directories(regbudget_llvm_plugin PRIVATE ${PROJECT_SOURCE_DIR}/tools)
target_include_directories(regbudget_llvm_plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
separate_arguments(llvm_definitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
# The layout of LLVM's classes depends on NDEBUG.
target_compile_options(regbudget_llvm_plugin PRIVATE ${llvm_definitions} -fno-exceptions $<$<CONFIG:Release>:-O2>
  $<IF:$<BOOL:${LLVM_ENABLE_ASSERTIONS}>,-UNDEBUG,-DNDEBUG> $<$<NOT:$<BOOL:${LLVM_ENABLE_RTTI}>>:-fno-rtti>)
set_target_properties(regbudget_llvm_plugin PROPERTIES OUTPUT_NAME regbudget-llvm PREFIX "" EXPORT_NAME llvm_plugin
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON
  UNITY_BUILD ${REGBUDGET_UNITY} UNITY_BUILD_BATCH_SIZE 0)
