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
# 25 sums of 4 AGPRs, behind 10 blocks of 4 VGPRs and 2 single ones, which round up to 44.
add_example(toy_compiler "144 VGPRs, 0 bytes of scratch: 3 waves")

add_executable(budget_from_c budget_from_c.c)
target_link_libraries(budget_from_c PRIVATE regbudget_c)
set_target_properties(budget_from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
add_test(NAME examples/budget_from_c COMMAND budget_from_c)
# 512 - 40 - 256 are left.
set_tests_properties(examples/budget_from_c PROPERTIES PASS_REGULAR_EXPRESSION "^3 waves.*at most 128.*'fits', with 216 of 512")

add_executable(allocate_from_c allocate_from_c.c)
target_link_libraries(allocate_from_c PRIVATE regbudget_c_passes)
set_target_properties(allocate_from_c PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
add_test(NAME examples/allocate_from_c COMMAND allocate_from_c)
# 6 of the 70 are over the budget, and each is stored and reloaded.
set_tests_properties(examples/allocate_from_c PROPERTIES PASS_REGULAR_EXPRESSION "^64 VGPRs and 24 bytes of scratch, in 172 steps")
