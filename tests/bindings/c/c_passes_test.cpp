#include <regbudget/passes.h>

#include <memory>
#include <string_view>
#include <vector>

#include "support/catch.hpp"

// As in C, the members that are left out are 0.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

namespace {

struct CHost {
  CHost() {
    REQUIRE(regbudget_find_target("gfx942", nullptr, &target) == REGBUDGET_OK);
    REQUIRE(regbudget_get_wave_budget(&target, 8, &budget) == REGBUDGET_OK);
    REQUIRE(regbudget_add_block(program.get(), 0, nullptr) == REGBUDGET_OK);
  }

  [[nodiscard]] uint32_t value(uint32_t registers) const {
    const regbudget_value own{.size = sizeof own, .kind = REGBUDGET_VGPR, .bits = 32 * registers};
    uint32_t id = 0;
    REQUIRE(regbudget_add_value(program.get(), &own, &id) == REGBUDGET_OK);
    return id;
  }

  [[nodiscard]] regbudget_status try_add(const std::vector<regbudget_operand>& operands, uint32_t flags = 0,
                                         const std::vector<uint32_t>& after = {}) const {
    const regbudget_instruction own{
        sizeof own, operands.data(), operands.size(), after.data(), after.size(), flags, 0, 0, 0, 0, 0};
    return regbudget_add_instruction(program.get(), &own, nullptr);
  }

  void add(const std::vector<regbudget_operand>& operands, uint32_t flags = 0,
           const std::vector<uint32_t>& after = {}) const {
    REQUIRE(try_add(operands, flags, after) == REGBUDGET_OK);
  }

  regbudget_status allocate(const regbudget_allocate_options* options = nullptr) {
    return regbudget_allocate(&target, &budget, program.get(), options, &code);
  }

  std::string_view check(const regbudget_allocate_options* options = nullptr) {
    regbudget_fault fault{.size = sizeof fault};
    REQUIRE(regbudget_check_allocation(&target, &budget, program.get(), options, &code, &fault) == REGBUDGET_OK);
    return fault.code == nullptr ? "" : fault.code;
  }

  std::unique_ptr<regbudget_program, decltype(&regbudget_free_program)> program{regbudget_new_program(),
                                                                                regbudget_free_program};
  regbudget_target target{};
  regbudget_budget budget{.size = sizeof budget};
  regbudget_code code{.size = sizeof code};
};

}  // namespace

TEST_CASE("C: a schedule ends the spills, and the code keeps the host's numbers") {
  CHost host;
  for (uint32_t i = 0; i < 3; ++i) host.add({{.value = host.value(32), .flags = REGBUDGET_DEF}});
  for (uint32_t i = 0; i < 3; ++i) host.add({{.value = i}}, 0, i == 0 ? std::vector<uint32_t>{} : std::vector{i + 2});
  REQUIRE(host.allocate() == REGBUDGET_OK);
  CHECK(host.code.scratch == 4 * 32);
  const regbudget_allocate_options no_scratch{.size = sizeof no_scratch, .forbids_scratch = 1};
  CHECK(host.check(&no_scratch) == "outside_budget");

  std::vector<uint32_t> order(6);
  REQUIRE(regbudget_schedule(&host.target, &host.budget, host.program.get(), 0, order.data()) == REGBUDGET_OK);
  REQUIRE(host.allocate(&no_scratch) == REGBUDGET_OK);
  REQUIRE(host.code.fits == 1);
  REQUIRE(host.code.blocks[0].step_count == 6);
  for (std::size_t i = 0; i < 6; ++i) CHECK(host.code.blocks[0].steps[i].origin == order[i]);
  CHECK(host.check().empty());
}

TEST_CASE("C: the rules of operands and calls reach the allocator and the checker") {
  CHost host;
  host.add({{.value = host.value(4), .flags = REGBUDGET_DEF}});
  host.add({{.value = 0, .flags = REGBUDGET_FIXED, .parts = REGBUDGET_REGISTERS(2, 2), .fixed = 6}}, REGBUDGET_CALL);
  host.add({{.value = host.value(4), .flags = REGBUDGET_DEF}, {.value = 0, .flags = REGBUDGET_TIED, .partner = 0}});
  const regbudget_range clobbered{REGBUDGET_VGPR, 0, 16};
  const regbudget_allocate_options options{.size = sizeof options, .clobbered = &clobbered, .clobbered_count = 1};
  REQUIRE(host.allocate(&options) == REGBUDGET_OK);
  CHECK(host.code.vgprs == 20);
  CHECK(host.check(&options).empty());
  // Without the two moves to v[6:7].
  std::vector<regbudget_step> steps{host.code.blocks[0].steps,
                                    host.code.blocks[0].steps + host.code.blocks[0].step_count};
  CHECK(std::erase_if(steps, [](const regbudget_step& step) { return step.kind == REGBUDGET_MOVE; }) == 2);
  const regbudget_block block{nullptr, 0, steps.data(), steps.size()};
  host.code.blocks = &block;
  CHECK(host.check(&options) == "overlap");
}

TEST_CASE("C: a bad program is an error with its place") {
  CHost host;
  CHECK(host.try_add({}, 0, {0}) == REGBUDGET_BAD_DEPENDENCE);
  CHECK(regbudget_add_block(nullptr, 0, nullptr) == REGBUDGET_NULL_ARGUMENT);
  CHECK(regbudget_add_edge(host.program.get(), 0, 0, 7) == REGBUDGET_UNKNOWN_KIND);
  host.add({{.value = host.value(1), .flags = REGBUDGET_DEF}});
  host.add({{.value = 0}}, REGBUDGET_COPY);
  CHECK(host.allocate() == REGBUDGET_BAD_OPERAND);
  regbudget_fault error{.size = sizeof error};
  REQUIRE(regbudget_get_error(host.program.get(), &error) == REGBUDGET_OK);
  CHECK(error.instruction == 1);
}

#pragma GCC diagnostic pop
