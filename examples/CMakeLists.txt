# Each example is built without exceptions, and run as a test of what it prints.
function(add_example name output)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE regbudget::regbudget)
  target_compile_options(${name} PRIVATE -fno-exceptions -fno-rtti)
  add_test(NAME examples/${name} COMMAND ${name})
  set_tests_properties(examples/${name} PROPERTIES PASS_REGULAR_EXPRESSION "${output}")
endfunction()

add_example(tile_assert "gfx908: 2 waves, gfx942: 2 waves")
add_example(tile_search "best tile: 14 x 6")
add_example(scheduler_choice "4 waves before, 5 waves with 92 VGPRs after")
add_example(toy_compiler "7 VGPRs at loop depth 1: row=4 address=2 sum=1")
