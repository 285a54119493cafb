// Planted faults: by hand for each kind, and at random against what a wave notices.
#include <functional>
#include <set>

#include "fuzz/programs.hpp"
#include "support/test.hpp"

namespace check_allocation_test {
namespace {

using namespace regbudget;

constexpr MachinePlace s(std::uint32_t first) { return {PlaceKind::sgpr, first}; }
constexpr MachinePlace v(std::uint32_t first) { return {PlaceKind::vgpr, first}; }
constexpr MachinePlace a(std::uint32_t first) { return {PlaceKind::agpr, first}; }
constexpr MachinePlace slot{PlaceKind::scratch, 0};
constexpr MachinePlace lane{PlaceKind::lane, 30, 5};

inline MachineStep run(std::uint32_t origin, std::vector<MachinePlace> places) {
  return {StepKind::instruction, {origin}, std::move(places)};
}
inline MachineStep moved(MachinePlace from, MachinePlace to) {
  return {.kind = StepKind::move, .from = from, .to = to};
}

inline Program every_rule() {
  using enum RegisterKind;
  FunctionBuilder b;
  const ValueId mask = b.add_value({.kind = sgpr, .argument = true});
  const ValueId loaded = b.add_value({vgpr, 64});
  const ValueId sum = b.add_value({avgpr, 128});
  const ValueId product = b.add_value({avgpr, 128});
  const ValueId low = b.add_value({.highest = 15});
  const ValueId result = b.add_value({});
  const ValueId joined = b.add_value({});
  b.add_block();
  b.add_instruction({in_flight(def(loaded))});
  b.add_instruction({def(sum), def(low)});
  b.add_instruction({same_bank(def(product)), same_bank(same_or_apart(use(sum), 0))});
  b.add_instruction({early_clobber(def(result)), use(loaded, Parts::registers(0))});
  b.add_instruction({def(low), tied(use(low), 0)});
  b.add_instruction({fixed_at(use(mask), 4)});
  b.add_instruction({});
  b.add_block();
  b.add_instruction({def(result), use(low)});
  b.add_block();
  b.add_phi({def(joined), incoming(low, {0}), incoming(result, {1})});
  b.add_instruction({use(mask)});
  b.add_instruction({use(joined), use(product)});
  for (const Edge edge : {Edge{{0}, {1}}, Edge{{0}, {2}}, Edge{{1}, {2}}}) b.add_edge(edge);
  std::vector<InstructionTraits> traits(11);
  traits[5].call = true;
  traits[6].boundary = true;
  traits[7].recomputable = true;
  traits[9].attached = true;
  return Program{*b.build(), traits};
}

inline MachineCode by_hand() {
  return {{{{{1}, {2}},
            {run(0, {v(0)}), run(1, {v(4), v(2)}), run(2, {v(8), v(4)}), run(3, {v(3), v(0)}), run(4, {v(2), v(2)}),
             moved(s(0), lane), moved(s(0), s(4)), moved(v(2), slot), run(5, {s(4)}), moved(slot, v(12)),
             moved(lane, s(1)), run(6, {})}},
           {{{2}}, {run(7, {v(12), v(12)})}},
           {{}, {run(9, {s(1)}), run(10, {v(12), v(8)})}}},
          {{{0}, s(0)}}};
}

TEST_CASE("the checker finds each kind of fault") {
  using enum FaultCode;
  using Steps = std::vector<MachineStep>;
  const std::vector<Reserved> kept{{{RegisterKind::vgpr, 20}, 1}};
  const std::vector<Reserved> clobbered{{{RegisterKind::vgpr, 0}, 4}, {{RegisterKind::sgpr, 0}, 8}};
  const auto fault_after = [&](const std::function<void(MachineCode&, Steps&)>& plant, bool allows_scratch = true) {
    MachineCode code = by_hand();
    plant(code, code.blocks[0].steps);
    const Maybe<CodeFault> fault =
        check_allocation(gfx908, budget(gfx908, Waves{4}), every_rule(), code, {kept, clobbered, allows_scratch});
    return fault ? fault->code : Maybe<FaultCode>{};
  };
  const auto with = [&](std::size_t index, const MachineStep& step) {
    return fault_after([&](MachineCode&, Steps& steps) { steps[index] = step; });
  };
  const auto before = [&](std::ptrdiff_t index, const MachineStep& step, std::size_t block = 0) {
    return fault_after([&](MachineCode& code, Steps&) {
      code.blocks[block].steps.insert(code.blocks[block].steps.begin() + index, step);
    });
  };
  REQUIRE_FALSE(fault_after([](MachineCode&, Steps&) {}));
  CHECK(with(0, run(0, {})) == wrong_size);
  CHECK(with(0, run(0, {a(0)})) == wrong_bank);
  CHECK(with(8, run(5, {s(0)})) == not_fixed);
  CHECK(with(3, run(3, {v(20), v(0)})) == reserved);
  CHECK(with(3, run(3, {v(64), v(0)})) == outside_budget);
  CHECK(fault_after([](MachineCode&, Steps&) {}, false) == outside_budget);
  CHECK(with(4, run(4, {v(3), v(2)})) == broken_tie);
  CHECK(with(1, run(1, {v(4), v(16)})) == too_high);
  CHECK(with(2, run(2, {v(6), v(4)})) == partial_overlap);
  CHECK(with(2, run(2, {a(8), v(4)})) == different_banks);
  CHECK(with(3, run(3, {v(0), v(0)})) == clobbered_operand);
  CHECK(with(1, run(1, {v(4), v(5)})) == clobbered_operand);
  // Nothing reads the load's second register, and still it is busy.
  CHECK(before(1, moved(v(9), v(1))) == load_in_flight);
  CHECK(before(1, moved(v(0), v(13))) == load_in_flight);
  CHECK(before(1, moved(a(0), a(1))) == illegal_move);
  CHECK(before(1, moved(a(0), slot)) == illegal_move);
  CHECK(before(1, moved(v(9), v(30))) == illegal_move);
  CHECK(before(12, moved(v(9), v(13))) == misplaced_move);
  CHECK(before(0, moved(s(2), s(3)), 2) == misplaced_move);
  CHECK(with(4, run(3, {v(3), v(0)})) == wrong_order);
  CHECK(fault_after([](MachineCode&, Steps& steps) { steps.pop_back(); }) == wrong_order);
  CHECK(fault_after([](MachineCode& code, Steps&) { code.blocks[1].successors = {{1}}; }) == wrong_edges);
  // The call has overwritten it; a store, a lane and an argument are in the wrong place; the phi's input is missing.
  CHECK(with(9, moved(v(2), v(12))) == overlap);
  CHECK(with(7, moved(v(3), slot)) == overlap);
  CHECK(with(5, moved(s(0), {PlaceKind::lane, 30, 6})) == overlap);
  CHECK(fault_after([](MachineCode& code, Steps&) { code.arguments[0].place = s(2); }) == overlap);
  CHECK(fault_after([](MachineCode& code, Steps&) { code.blocks[1].steps = {run(7, {v(13), v(12)})}; }) == overlap);
  // The threads that skip block 1 do not run a block on that edge, unless the whole wave skips it.
  const auto splitting = [](const MachineStep& step) {
    return [=](MachineCode& code, Steps&) {
      code.blocks[0].successors[1] = {3};
      code.blocks.push_back({{{2}}, {step}});
    };
  };
  CHECK_FALSE(fault_after(splitting(moved(s(2), s(3)))));
  CHECK(fault_after(splitting(moved(v(9), v(13)))) == misplaced_move);
  MachineCode odd = by_hand();
  odd.blocks[0].steps[0] = run(0, {v(1)});
  CHECK(check_allocation(gfx942, budget(gfx942, Waves{4}), every_rule(), odd) ==
        CodeFault{misaligned, {0}, 0, ValueId{1}});
}

TEST_CASE("a repeat counts only while its inputs and its state are unchanged") {
  const auto fault_with = [](bool writes_input, std::uint32_t writes_state) {
    FunctionBuilder b;
    const ValueId base = b.add_value({});
    const ValueId address = b.add_value({});
    b.add_block();
    b.add_instruction({def(base)});
    b.add_instruction({def(address), use(base)});
    b.add_instruction({writes_input ? def(base) : use(base)});
    b.add_instruction({use(address)});
    const Program program{*b.build(),
                          {{}, {.recomputable = true, .reads_state = 1}, {.writes_state = writes_state}, {}}};
    const MachineCode code{{{{}, {run(0, {v(0)}), run(2, {v(0)}), run(1, {v(1), v(0)}), run(3, {v(1)})}}}};
    return check_allocation(gfx942, budget(gfx942, Waves{1}), program, code).has_value();
  };
  CHECK_FALSE(fault_with(false, 2));
  CHECK(fault_with(true, 2));
  CHECK(fault_with(false, 1));
}

inline void corrupt(support::Random& random, MachineCode& code) {
  std::vector<MachineStep>& steps = code.blocks[random.below(code.blocks.size())].steps;
  if (steps.empty()) return;
  const std::uint32_t index = random.below(steps.size());
  MachineStep& step = steps[index];
  if (step.kind == StepKind::instruction && !step.operands.empty()) {
    step.operands[random.below(step.operands.size())].first ^= random.pick({1U, 2U, 4U});
  } else if (step.kind != StepKind::instruction && random.chance(30)) {
    (random.chance(50) ? step.from : step.to).first ^= 1;
  } else if (step.kind != StepKind::instruction) {
    random.chance(50) ? std::swap(step, steps[random.below(steps.size())])
                      : static_cast<void>(steps.erase(steps.begin() + index));
  }
}

TEST_CASE("the checker refuses all corrupted code that a wave runs wrongly") {
  std::set<FaultCode> found;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    support::Random random{seed};
    const fuzz::Allocated one{random, std::array{"gfx900", "gfx908", "gfx942", "gfx1100"}[seed % 4], false};
    for (std::uint32_t round = 0; round < 12; ++round) {
      CAPTURE(seed, round);
      MachineCode code = *one.code;
      corrupt(random, code);
      // The checker does not read the counts.
      code.sgprs = Sgprs{256};
      code.usage = {Vgprs{512}, Agprs{512}};
      code.scratch += Bytes{4};
      const Maybe<CodeFault> fault = one.check(code);
      if (fault) found.insert(fault->code);
      if (!fault) REQUIRE(support::wave::first_difference(one.target, one.made, code, round).empty());
    }
  }
  CHECK(found.size() >= 7);
}

}  // namespace
}  // namespace check_allocation_test
