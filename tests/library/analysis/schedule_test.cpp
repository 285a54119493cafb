#include <regbudget/analysis/schedule.hpp>
#include <regbudget/targets.hpp>

#include "library/analysis/simulator.hpp"
#include "support/test.hpp"

namespace {

using namespace regbudget;

// All loads, and then a store of each, in order.
Program loads_then_stores(const std::vector<Value>& values, const InstructionTraits& of_first_store = {}) {
  FunctionBuilder builder;
  builder.add_block();
  const auto count = static_cast<std::uint32_t>(values.size());
  for (const Value& value : values) builder.add_instruction({def(builder.add_value(value))});
  std::vector<Dependence> stores;
  for (std::uint32_t i = 0; i < count; ++i) {
    const InstructionId store = builder.add_instruction({use({i})});
    if (i > 0) stores.push_back({{store.index - 1}, store});
  }
  std::vector<InstructionTraits> traits(count, {.latency = 100});
  traits.resize(std::size_t{2} * count);
  traits[count] = of_first_store;
  return Program{*builder.build(), traits}.with_dependences(stores);
}

std::vector<std::uint32_t> order_of(const Program& program) {
  std::vector<std::uint32_t> order;
  for (const InstructionId id : program.function().instructions())
    order.push_back(program.origin(id)->instruction.index);
  return order;
}

Pressure peaks_of(const Program& program) { return program.liveness().max_pressure(program.function().instructions()); }

}  // namespace

TEST_CASE("as many loads stay early as fit") {
  const Program given = loads_then_stores(std::vector<Value>(4, {RegisterKind::vgpr, 64}));
  const Program ordered = schedule(gfx900, {.sgprs = Sgprs{10}, .total_vgprs = TotalVgprs{5}}, given);
  CHECK(order_of(ordered) == std::vector<std::uint32_t>{0, 1, 4, 2, 5, 3, 6, 7});
  // The stores issue in cycles 100 to 103.
  CHECK(estimate_cycles(given) == 104);
  // The loads issue in cycles 0, 1, 101 and 103, so the last store does in 203.
  CHECK(estimate_cycles(ordered) == 204);
}

TEST_CASE("code that fits, and code that may not move, keeps its order") {
  const std::vector<Value> values(40, {RegisterKind::vgpr, 128});
  const Program given = loads_then_stores(values);
  CHECK(order_of(schedule(gfx942, budget(gfx942, Waves{3}), given)) == order_of(given));
  for (const InstructionTraits& barrier : {InstructionTraits{.boundary = true}, InstructionTraits{.attached = true}})
    CHECK(order_of(schedule(gfx942, budget(gfx942, Waves{8}), loads_then_stores(values, barrier))) == order_of(given));
}

TEST_CASE("the scheduler counts SGPRs, and both banks of a shared file") {
  const Budget allowed = budget(gfx942, Waves{8});
  const Program scalars =
      schedule(gfx942, allowed, loads_then_stores(std::vector<Value>(30, {RegisterKind::sgpr, 128})));
  CHECK(peaks_of(scalars).sgprs.value() == allowed.sgprs.value() / 4 * 4);

  // Each bank alone would fit the 64 registers.
  std::vector<Value> values(12, {RegisterKind::agpr, 128});
  values.resize(24, {RegisterKind::vgpr, 128});
  const Pressure peaks = peaks_of(schedule(gfx942, allowed, loads_then_stores(values)));
  CHECK(peaks.agprs == Agprs{48});
  CHECK(peaks.vgprs == Vgprs{16});
}

TEST_CASE("SGPRs that must spill take a VGPR from the others") {
  FunctionBuilder builder;
  builder.add_block();
  const ValueId scalars = builder.add_value({.kind = RegisterKind::sgpr, .bits = 512, .argument = true});
  for (std::uint32_t i = 1; i <= 8; ++i) builder.add_instruction({def(builder.add_value({}))});
  for (std::uint32_t i = 1; i <= 8; ++i) builder.add_instruction({use({i}), use(scalars)});
  const Program given{*builder.build(), std::vector<InstructionTraits>(16, {.latency = 50})};
  CHECK(peaks_of(schedule(gfx900, {.sgprs = Sgprs{16}, .total_vgprs = TotalVgprs{6}}, given)).vgprs == Vgprs{6});
  CHECK(peaks_of(schedule(gfx900, {.sgprs = Sgprs{15}, .total_vgprs = TotalVgprs{6}}, given)).vgprs == Vgprs{5});
}

TEST_CASE("a dependence outlives an instruction between its ends") {
  ProgramEditor editor{loads_then_stores(std::vector<Value>(3))};
  editor.erase({4});
  const Program program = *editor.finish();
  REQUIRE(program.after({4}).size() == 1);
  CHECK(program.origin(program.after({4}).front())->instruction == InstructionId{3});
}

TEST_CASE("a new order computes the same, and is the same on every run") {
  int lowered = 0;
  for (std::uint32_t seed = 1; seed <= 120; ++seed) {
    CAPTURE(seed);
    const auto [given, steps] = support::simulator::Generator{seed}.generate();
    const Budget allowed{.sgprs = Sgprs{10}, .total_vgprs = total_vgprs(gfx900, peaks_of(given)) * 2 / 3};
    const Program ordered = schedule(gfx900, allowed, given, 5);
    REQUIRE(support::simulator::Machine{ordered, steps}.run() == support::simulator::Machine{given, steps}.run());
    REQUIRE(order_of(ordered) == order_of(schedule(gfx900, allowed, given, 5)));
    lowered += total_vgprs(gfx900, peaks_of(ordered)) < total_vgprs(gfx900, peaks_of(given)) ? 1 : 0;
  }
  CHECK(lowered > 90);
}

TEST_CASE("code that no scheduler has seen gets its loads early, as far as they fit") {
  const Program early = loads_then_stores(std::vector<Value>(4, {RegisterKind::vgpr, 64}));
  const auto within = [](std::uint32_t vgprs) { return Budget{.sgprs = Sgprs{10}, .total_vgprs = TotalVgprs{vgprs}}; };
  const Program late = schedule(gfx900, within(2), early);
  // Each of the four stores waits for its load.
  CHECK(estimate_cycles(late) == 4 * 101);
  CHECK(estimate_cycles(hide_latency(gfx900, within(8), late)) == 104);
  CHECK(peaks_of(hide_latency(gfx900, within(5), late)).vgprs == Vgprs{4});
}
