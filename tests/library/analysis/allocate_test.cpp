// The expected counts are by hand. That the code is right is for the checker and for a wave to say.
#include "fuzz/programs.hpp"
#include "support/test.hpp"

namespace allocate_test {
namespace {

using namespace regbudget;
using enum RegisterKind;

// A function with a loop that runs 32 times.
class Kernel {
 public:
  Kernel() { begin(1); }

  ValueId value(std::uint32_t registers = 1, RegisterKind kind = vgpr) { return add_value({kind, 32 * registers}); }
  ValueId add_value(const Value& own) {
    values_.push_back(own);
    return builder_.add_value(own);
  }

  void add(const std::vector<Operand>& operands, const InstructionTraits& traits = {}, const Instruction& sort = {}) {
    builder_.add_like(sort, operands);
    traits_.push_back(traits);
  }

  std::vector<ValueId> make(std::uint32_t count, std::uint32_t registers = 1, RegisterKind kind = vgpr,
                            const InstructionTraits& traits = {}) {
    std::vector<ValueId> made(count);
    for (ValueId& id : made) add({def(id = value(registers, kind))}, traits);
    return made;
  }

  void read(const std::vector<ValueId>& all) {
    for (const ValueId id : all) add({use(id)});
  }

  BlockId begin(double frequency, std::initializer_list<std::uint32_t> successors = {}) {
    frequencies_.push_back(frequency);
    const BlockId block = builder_.add_block();
    for (const std::uint32_t to : successors) builder_.add_edge({block, {to}});
    return block;
  }
  void edge(const Edge& own) { builder_.add_edge(own); }

  // `body` gets the values of this round, and those for the next, which it must define. Returns the latter.
  std::vector<ValueId> loop(const std::vector<ValueId>& first, auto body) {
    edge({{0}, begin(32, {1, 2})});
    std::vector<ValueId> now;
    std::vector<ValueId> next;
    for (const ValueId id : first) {
      now.push_back(add_value(Value{values_[id.index]}));
      next.push_back(add_value(Value{values_[id.index]}));
      add({def(now.back()), incoming(id, {0}), incoming(next.back(), {1})}, {}, {.is_phi = true});
    }
    body(now, next);
    begin(1);
    return next;
  }

  std::vector<ValueId> accumulate(const std::vector<ValueId>& first) {
    return loop(first, [&](const auto& now, const auto& next) {
      for (std::size_t i = 0; i < now.size(); ++i) add({def(next[i]), tied(use(now[i]), 0)});
    });
  }

  [[nodiscard]] Program program() const { return Program{*FunctionBuilder{builder_}.build(), traits_, frequencies_}; }

  [[nodiscard]] MachineCode allocated(std::uint32_t waves, const Target& target = gfx942,
                                      const AllocateOptions& options = {}) const {
    const MachineCode code = *allocate(target, budget(target, Waves{waves}), program(), options);
    if (code.fits)
      CHECK(check_allocation(target, budget(target, Waves{waves}), program(), code, options) == Maybe<CodeFault>{});
    return code;
  }

 private:
  FunctionBuilder builder_;
  std::vector<Value> values_;
  std::vector<InstructionTraits> traits_;
  std::vector<double> frequencies_;
};

inline std::size_t count(const MachineBlock& block, StepKind kind) {
  return static_cast<std::size_t>(std::ranges::count(block.steps, kind, &MachineStep::kind));
}

TEST_CASE("random programs with divergent branches run lane by lane as before") {
  const char* const gpu = GENERATE("gfx803", "gfx900", "gfx908", "gfx942", "gfx1100");
  int spilled = 0;
  for (std::uint32_t seed = 0; seed < 60; ++seed) {
    CAPTURE(gpu, seed);
    support::Random random{seed};
    const fuzz::Allocated one{random, gpu, false};
    REQUIRE(one.code->fits);
    REQUIRE(one.fault().empty());
    spilled += one.code->has_spills ? 1 : 0;
  }
  CHECK(spilled >= 15);
}

TEST_CASE("any program at all is allocated rightly, or refused") {
  int allocated = 0;
  for (std::uint32_t seed = 0; seed < 3000; ++seed) {
    CAPTURE(seed);
    support::Random random{seed};
    const fuzz::Allocated one{random, seed % 2 == 0 ? "gfx908" : "gfx942", true};
    REQUIRE(one.fault().empty());
    allocated += one.code && one.code->fits ? 1 : 0;
  }
  CHECK(allocated >= 1000);
}

TEST_CASE("slices are read in place, and a tuple is packed where its parts are made") {
  Kernel k;
  const std::vector<ValueId> wholes = k.make(16, 4);
  k.loop({}, [&](const auto&, const auto&) {
    for (const ValueId whole : wholes) {
      const ValueId slice = k.value(2);
      k.add({def(slice), use(whole, Parts::registers(2, 2))}, {}, {.is_copy = true});
      k.add({use(slice), use(whole)});
    }
    const ValueId pair = k.value(2);
    const std::vector<ValueId> parts = k.make(2);
    k.add({undef(def(pair, Parts::registers(0))), use(parts[1])}, {}, {.is_copy = true});
    k.add({def(pair, Parts::registers(1)), use(parts[0])}, {}, {.is_copy = true});
    k.add({use(pair), use(parts[0])});
  });
  const MachineCode code = k.allocated(4);
  CHECK(code.added == AddedSteps{});
  CHECK(code.total_vgprs == TotalVgprs{66});
  // So it is for `assign`.
  const Program assigned = *assign(gfx942, budget(gfx942, Waves{4}), k.program());
  CHECK(assigned.assignment()->copies.empty());
  CHECK(assigned.assignment()->total_vgprs == TotalVgprs{66});
  CHECK_FALSE(check_assignment(gfx942, budget(gfx942, Waves{4}), assigned));
}

TEST_CASE("a cycle of moves is swapped, or passes through a register that is counted") {
  const auto exchanging = [](RegisterKind kind) {
    Kernel k;
    const std::vector<ValueId> first = k.make(2, 1, kind);
    const ValueId a = k.value(1, kind);
    const ValueId b = k.value(1, kind);
    k.edge({{0}, k.begin(32, {1, 2})});
    k.add({def(a), incoming(first[0], {0}), incoming(b, {1})}, {}, {.is_phi = true});
    k.add({def(b), incoming(first[1], {0}), incoming(a, {1})}, {}, {.is_phi = true});
    k.add({use(a), use(b)});
    k.begin(1);
    return k;
  };
  CHECK(count(exchanging(vgpr).allocated(1).blocks[1], StepKind::swap) == 1);
  const MachineCode old = exchanging(vgpr).allocated(1, *find_target("gfx803"));
  CHECK(count(old.blocks[1], StepKind::move) == 3);
  CHECK(old.total_vgprs == TotalVgprs{3});
  CHECK(exchanging(sgpr).allocated(1).sgprs == Sgprs{3});
  // One VGPR holds the first AGPR, and the second passes through another.
  const MachineCode separate = exchanging(agpr).allocated(1, gfx908);
  CHECK(count(separate.blocks[1], StepKind::move) == 4);
  CHECK(separate.usage.vgprs == Vgprs{2});
}

TEST_CASE("the move for a loop's exit is on that edge, unless threads leave by it") {
  const auto with_two_exits = [](bool restores_exec) {
    Kernel k;
    const std::vector<ValueId> both = k.make(2);
    k.edge({{0}, k.begin(32, {2, 3})});
    k.read(both);
    k.begin(32, {1, 3});
    k.read(both);
    k.begin(1);
    const ValueId result = k.value();
    k.add({def(result), incoming(both[0], {1}), incoming(both[1], {2})}, {}, {.is_phi = true});
    k.add({}, {.attached = restores_exec});
    k.read({result});
    return k.allocated(1);
  };
  const MachineCode uniform = with_two_exits(false);
  REQUIRE(uniform.blocks.size() == 5);
  CHECK(uniform.blocks[4].steps.size() == 1);
  CHECK(uniform.added.moves < 2);
  CHECK(with_two_exits(true).blocks.size() == 4);
}

TEST_CASE("what does not fit is recomputed, or kept in AGPRs or lanes, before it goes to scratch") {
  const auto carrying = [](std::uint32_t idle, RegisterKind kind, bool is_recomputable, std::uint32_t sums) {
    Kernel k;
    const std::vector<ValueId> others = k.make(idle, 1, kind, {.recomputable = is_recomputable});
    k.read(k.accumulate(k.make(sums, 4)));
    k.read(others);
    return k;
  };
  const MachineCode recomputed = carrying(60, vgpr, true, 30).allocated(4);
  CHECK(recomputed.added == AddedSteps{});
  // 40 and 240 are 24 more than the bank has.
  const MachineCode parked = carrying(40, vgpr, false, 60).allocated(1);
  CHECK(parked.added == AddedSteps{48, 0, 0});
  CHECK(parked.usage.agprs == Agprs{24});
  // 180 are 78 more than there are, which takes the lanes of 2 VGPRs.
  const MachineCode in_lanes = carrying(180, sgpr, false, 10).allocated(4);
  CHECK(in_lanes.added.moves <= 2 * 80);
  CHECK(in_lanes.scratch == Bytes{});
  CHECK(in_lanes.total_vgprs == TotalVgprs{42});
  // 40 and 120 are 32 too many, and each is stored before the loop and reloaded after it.
  const MachineCode spilled = carrying(40, vgpr, false, 30).allocated(4);
  CHECK(spilled.added == AddedSteps{0, 64, 0});
  CHECK(spilled.scratch == Bytes{4 * 32});
  const MachineCode forbidden = carrying(40, vgpr, false, 30).allocated(4, gfx942, {.allows_scratch = false});
  CHECK_FALSE(forbidden.fits);
  CHECK(forbidden.obstacle);
}

TEST_CASE("an invariant that a loop has no room for is stored once") {
  Kernel k;
  const std::vector<ValueId> invariants = k.make(64);
  k.loop({}, [&](const auto&, const auto&) {
    k.read(invariants);
    k.read(k.make(1));
  });
  CHECK(k.allocated(8).added == AddedSteps{0, 1 + 32, 0});
}

TEST_CASE("the frequencies decide which side of a branch pays") {
  for (const double left : {1.0, 9.0}) {
    Kernel k;
    const std::vector<ValueId> all = k.make(65);
    k.edge({{0}, k.begin(left, {3})});
    k.read({all.begin(), all.end() - 1});
    k.edge({{0}, k.begin(10 - left, {3})});
    k.read({all.begin() + 1, all.end()});
    k.begin(1);
    k.read(all);
    const MachineCode code = k.allocated(8);
    CHECK(count(code.blocks[left == 1 ? 2 : 1], StepKind::move) == 0);
  }
}

TEST_CASE("it names the instruction that cannot fit beside the loads in flight") {
  for (const bool is_in_flight : {false, true}) {
    Kernel k;
    const ValueId loaded = k.value(32);
    k.add({is_in_flight ? in_flight(def(loaded)) : def(loaded)});
    const std::vector<ValueId> inputs = k.make(2, 20);
    k.add({use(inputs[0]), use(inputs[1])});
    k.add({use(loaded, Parts::registers(0))});
    const MachineCode code = k.allocated(8);
    CHECK(code.fits == !is_in_flight);
    CHECK(code.obstacle == (is_in_flight ? InstructionId{3} : Maybe<InstructionId>{}));
  }
}

TEST_CASE("a load may cross a phi, but not need a move there") {
  for (const bool waits_first : {true, false}) {
    Kernel k;
    const ValueId first = k.value(4);
    k.add({in_flight(def(first))});
    k.read(k.loop({first}, [&](const auto& now, const auto& next) {
      if (waits_first) k.read(now);
      k.add({in_flight(def(next[0]))});
      k.read(now);
    }));
    if (waits_first) CHECK(k.allocated(1).added.moves == 4 * 32);
    if (!waits_first)
      CHECK(allocate(gfx942, budget(gfx942, Waves{1}), k.program()).error().code == ErrorCode::impossible_move);
  }
}

TEST_CASE("assign keeps the rules that need no move, and refuses the others") {
  Kernel k;
  const ValueId loaded = k.value(4);
  const ValueId low = k.add_value({.bits = 64, .alignment = 4, .highest = 1});
  const ValueId sum = k.value(4);
  const ValueId result = k.value(4);
  k.add({in_flight(def(loaded))});
  k.add({def(low), def(sum)});
  k.add({def(result), same_or_apart(use(sum), 0), use(low)});
  k.add({use(result), use(loaded, Parts::registers(0))});
  const Budget own = budget(gfx942, Waves{1});
  const Program assigned = *assign(gfx942, own, k.program());
  CHECK(assigned.assignment()->total_vgprs == TotalVgprs{10});
  CHECK_FALSE(check_assignment(gfx942, own, assigned));
  const auto fault_with = [&](std::uint32_t at_low, std::uint32_t at_sum, std::uint32_t at_result) {
    const std::vector<Register> registers{{vgpr, 20}, {vgpr, at_low}, {vgpr, at_sum}, {vgpr, at_result}};
    return check_assignment(gfx942, own, assigned.function(), registers)->code;
  };
  CHECK(fault_with(0, 22, 22) == FaultCode::load_in_flight);
  CHECK(fault_with(0, 4, 6) == FaultCode::partial_overlap);
  CHECK(fault_with(4, 8, 8) == FaultCode::too_high);
  CHECK(fault_with(2, 8, 8) == FaultCode::misaligned);
  k.add({fixed_at(use(result), 8)});
  CHECK(assign(gfx942, own, k.program()).error().code == ErrorCode::needs_allocate);
}

}  // namespace
}  // namespace allocate_test
