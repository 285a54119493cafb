#include <regbudget/analysis/assign.hpp>
#include <regbudget/analysis/check_assignment.hpp>
#include <regbudget/analysis/expected.hpp>
#include <regbudget/targets.hpp>

#include "library/analysis/machine.hpp"
#include "library/analysis/random_function.hpp"
#include "support/test.hpp"

using namespace regbudget;
using support::Random;

namespace {

constexpr Budget roomy = budget(gfx942, Waves{1});

// Nothing is short, so that only the other faults count.
constexpr Gpu vast_gpu = [] {
  Gpu gpu = gfx942.gpu();
  gpu.bank_vgprs = Vgprs{1024};
  return gpu;
}();
constexpr Target vast = *make_target(vast_gpu);
constexpr Budget boundless{.sgprs = Sgprs{1000}, .total_vgprs = TotalVgprs{2048}};

bool runs_right(const Function& function, std::span<const Register> registers) {
  for (std::uint32_t seed = 0; seed < 4; ++seed) {
    if (!support::Machine{function, registers}.agrees(seed, seed % 2 == 1)) return false;
  }
  return true;
}

// One block of tuples, copies and early clobbers, with each value defined once.
Function random_block(Random& random, std::uint32_t values, std::initializer_list<RegisterKind> kinds) {
  FunctionBuilder builder;
  builder.add_block();
  std::vector<std::pair<ValueId, std::uint32_t>> made;
  while (made.size() < values) {
    const std::uint32_t width = random.pick({1U, 1U, 2U, 3U, 4U});
    const ValueId id = builder.add_value({random.pick(kinds), 32 * width});
    std::vector<Operand> operands{random.chance(20) ? early_clobber(def(id)) : def(id)};
    while (!made.empty() && random.chance(55)) {
      const auto [other, size] = made[made.size() - 1 - random.below(std::min<std::size_t>(made.size(), 30))];
      operands.push_back(use(other, random.chance(50) ? Parts::all() : Parts::registers(random.below(size))));
    }
    if (operands.size() == 2 && width == 1 && operands[1].parts != Parts::all()) {
      builder.add_copy(def(id), operands[1]);
    } else {
      builder.add_instruction(operands);
    }
    made.emplace_back(id, width);
  }
  return *builder.build();
}

// The second method: every place for each value in turn, against a table of who has each register when.
class Exhaustive {
 public:
  Exhaustive(const Target& target, const Function& function)
      : target_(&target), function_(&function), spans_(function.values().size()) {
    for (const InstructionId id : function.instructions()) {
      for (const Operand& operand : function.operands(id)) {
        spans_[operand.value.index].resize(function.value(operand.value).bits / 32);
        for (std::uint32_t number = 0; number < spans_[operand.value.index].size(); ++number) {
          if (((operand.parts.mask >> (2 * number)) & 1) == 0) continue;
          std::uint32_t& points = spans_[operand.value.index][number];
          const std::uint32_t read = 1U << (2 * id.index);
          points |=
              operand.is_def ? (2 * read) | (operand.early_clobber ? read : 0) : (2 * read) - (points & (0 - points));
        }
      }
    }
  }

  std::uint32_t least() {
    std::uint32_t footprint = 1;
    while (!place(0, {}, footprint)) ++footprint;
    return footprint;
  }

 private:
  // NOLINTNEXTLINE(misc-no-recursion): it is as deep as the few values.
  bool place(std::uint32_t index, std::array<std::uint32_t, 2> tops, std::uint32_t footprint) {
    // accum_offset is at least 4.
    if (total_vgprs(*target_, Vgprs{std::max(tops[0], 1U)}, Agprs{tops[1]}).value() > footprint) return false;
    if (index == spans_.size()) return true;
    const std::vector<std::uint32_t>& span = spans_[index];
    const auto width = static_cast<std::uint32_t>(span.size());
    const RegisterKind kind = function_->value({index}).kind;
    for (const std::uint32_t bank : {0U, 1U}) {
      if (kind == (bank == 0 ? RegisterKind::agpr : RegisterKind::vgpr)) continue;
      for (std::uint32_t first = 0; first + width <= footprint; first += alignment(*target_, kind, width)) {
        const std::span<std::uint32_t> taken = std::span{taken_[bank]}.subspan(first, width);
        if (!std::ranges::equal(taken, span, [](std::uint32_t a, std::uint32_t b) { return (a & b) == 0; })) continue;
        std::array<std::uint32_t, 2> raised = tops;
        raised[bank] = std::max(raised[bank], first + width);
        std::ranges::transform(taken, span, taken.begin(), std::bit_xor{});
        const bool found = place(index + 1, raised, footprint);
        std::ranges::transform(taken, span, taken.begin(), std::bit_xor{});
        if (found) return true;
      }
    }
    return false;
  }

  const Target* target_;
  const Function* function_;
  // For each register of each value, a bit for each point that it occupies.
  std::vector<std::vector<std::uint32_t>> spans_;
  std::array<std::array<std::uint32_t, 64>, 2> taken_{};
};

// Defines `values` in turn, and then reads them all at once.
Liveness all_live(const std::vector<Value>& values) {
  FunctionBuilder builder;
  builder.add_block();
  std::vector<Operand> reads;
  for (const Value& value : values) {
    reads.push_back(use(builder.add_value(value)));
    if (!value.argument) builder.add_instruction({def(reads.back().value)});
  }
  builder.add_instruction(reads);
  return *analyze(*builder.build());
}

}  // namespace

TEST_CASE("tuples are aligned as the assembler demands") {
  using enum RegisterKind;
  STATIC_REQUIRE(
      (alignment(gfx900, sgpr, 1) == 1 && alignment(gfx900, sgpr, 2) == 2 && alignment(gfx900, sgpr, 3) == 4));
  STATIC_REQUIRE(
      (alignment(gfx908, vgpr, 4) == 1 && alignment(gfx90a, agpr, 3) == 2 && alignment(gfx942, vgpr, 1) == 1));
  STATIC_REQUIRE(
      (alignment(*find_target("gfx1250"), vgpr, 2) == 2 && alignment(*find_target("gfx1310"), vgpr, 2) == 1));
}

TEST_CASE("random functions compute the same in their registers, and the checker agrees") {
  int assigned = 0;
  for (std::uint32_t seed = 0; seed < 600; ++seed) {
    INFO(seed);
    Random random{seed};
    const Liveness liveness =
        *analyze(seed % 8 == 0 ? random_block(random, 60, {RegisterKind::vgpr, RegisterKind::avgpr})
                               : support::random_function(random));
    const Function& function = liveness.function();
    const std::array reserved{Reserved{{RegisterKind::vgpr, random.below(9)}, 3}, Reserved{{RegisterKind::sgpr, 0}, 2}};
    const Result<Assignment> result = assign(vast, boundless, liveness, {.reserved = reserved, .effort = 18});
    if (!result) {
      REQUIRE(result.error().code == ErrorCode::unassignable);
      continue;
    }
    ++assigned;
    REQUIRE(result->fits);
    REQUIRE(result->least <= result->total_vgprs);
    const auto fault = check_assignment(vast, boundless, function, result->registers, result->copies, reserved);
    INFO((fault ? name(fault->code) : "no fault"));
    REQUIRE(!fault.has_value());
    REQUIRE(runs_right(function, result->registers));
  }
  // The rest tie a result to one value while they read its old contents too.
  CHECK(assigned > 300);
}

TEST_CASE("the checker finds every overlap that changes what a function computes") {
  int wrong = 0;
  for (std::uint32_t seed = 0; seed < 600; ++seed) {
    INFO(seed);
    Random random{seed};
    const Liveness liveness = *analyze(support::random_function(random));
    const Function& function = liveness.function();
    const Result<Assignment> result = assign(vast, boundless, liveness, {.effort = 1});
    if (!result) continue;
    std::vector<Register> registers = result->registers;
    registers[random.below(registers.size())].first = 4 * random.below(2);
    if (runs_right(function, registers)) continue;
    ++wrong;
    REQUIRE(check_assignment(vast, boundless, function, registers, remaining_copies(function, registers))->code ==
            FaultCode::overlap);
  }
  CHECK(wrong > 15);
}

TEST_CASE("the checker names each sort of fault") {
  using enum RegisterKind;
  FunctionBuilder builder;
  const ValueId id = builder.add_value({.argument = true, .fixed = 0U});
  const ValueId pair = builder.add_value({vgpr, 64});
  const ValueId sum = builder.add_value({vgpr, 64});
  builder.add_block();
  builder.add_instruction({def(pair)});
  const InstructionId adds = builder.add_instruction({def(sum), tied(use(pair), 0)});
  const InstructionId stores = builder.add_instruction({use(id), use(sum)});
  const Function function = *builder.build();
  const auto fault = [&](std::vector<Register> registers, std::vector<RemainingCopy> copies = {}) {
    return check_assignment(gfx942, budget(gfx942), function, registers, copies, std::array{Reserved{{vgpr, 9}}});
  };
  CHECK(!fault({{vgpr, 0}, {vgpr, 2}, {vgpr, 2}}));
  CHECK(fault({})->code == FaultCode::wrong_size);
  CHECK((fault({{vgpr, 0}, {agpr, 2}, {agpr, 2}}) == AssignmentFault{FaultCode::wrong_bank, pair}));
  CHECK((fault({{vgpr, 0}, {vgpr, 1}, {vgpr, 1}}) == AssignmentFault{FaultCode::misaligned, pair}));
  CHECK((fault({{vgpr, 1}, {vgpr, 2}, {vgpr, 2}}) == AssignmentFault{FaultCode::not_fixed, id}));
  CHECK((fault({{vgpr, 0}, {vgpr, 8}, {vgpr, 8}}) == AssignmentFault{FaultCode::reserved, pair}));
  // Without launch bounds the ArchVGPRs have 64 of the 128.
  CHECK((fault({{vgpr, 0}, {vgpr, 64}, {vgpr, 64}}) == AssignmentFault{FaultCode::outside_budget, pair}));
  CHECK((fault({{vgpr, 0}, {vgpr, 2}, {vgpr, 4}}) == AssignmentFault{FaultCode::broken_tie, pair, sum, adds}));
  CHECK(!fault({{vgpr, 0}, {vgpr, 2}, {vgpr, 4}}, {{adds, 1}}));
  CHECK((fault({{vgpr, 0}, {vgpr, 0}, {vgpr, 0}}) == AssignmentFault{FaultCode::overlap, id, pair, stores}));
}

TEST_CASE("99 small functions in 100 get the count of an exhaustive search") {
  using enum RegisterKind;
  int above = 0;
  constexpr std::uint32_t rounds = 300;
  for (std::uint32_t seed = 0; seed < rounds; ++seed) {
    INFO(seed);
    Random random{seed};
    const Target& target = *random.pick({&gfx900, &gfx908, &gfx942, &gfx942});
    const bool is_mixed = &target != &gfx900 && random.chance(60);
    const Liveness liveness =
        *analyze(is_mixed ? random_block(random, 6, {vgpr, agpr, avgpr}) : random_block(random, 7, {vgpr}));
    const Assignment result = *assign(target, budget(target, Waves{1}), liveness, {.shares_copies = false});
    CHECK(assign(target, budget(target, Waves{1}), liveness)->total_vgprs <= result.total_vgprs);
    const TotalVgprs best{Exhaustive{target, liveness.function()}.least()};
    REQUIRE(result.least <= best);
    REQUIRE(best <= result.total_vgprs);
    above += result.total_vgprs > best ? 1 : 0;
  }
  CHECK(above <= 3);
}

TEST_CASE("an AVGPR takes the bank in which the footprint is least") {
  using enum RegisterKind;
  // 5 ArchVGPRs pad to 8, so three AVGPRs are free there, and the fourth follows the AGPR.
  const Liveness mixed = all_live({{vgpr, 160}, {agpr}, {avgpr}, {avgpr}, {avgpr}, {avgpr}});
  const Assignment shared = *assign(gfx942, roomy, mixed);
  CHECK((shared.usage.vgprs == Vgprs{8} && shared.usage.agprs == Agprs{2}));
  CHECK(assign(gfx942, roomy, all_live({{agpr}}))->total_vgprs == TotalVgprs{5});
  // With a file each, the larger counts.
  CHECK(assign(gfx908, budget(gfx908), mixed)->total_vgprs == TotalVgprs{5});
  CHECK(assign(gfx900, budget(gfx900), mixed).error().code == ErrorCode::unsupported_agprs);
}

TEST_CASE("the dead parts of a tuple hold other values") {
  FunctionBuilder builder;
  const ValueId row = builder.add_value({.bits = 128});
  const ValueId other = builder.add_value({.bits = 64});
  builder.add_block();
  builder.add_instruction({def(row)});
  builder.add_instruction({def(other)});
  builder.add_instruction({use(row, Parts::registers(0, 2)), use(other)});
  const Assignment result = *assign(gfx942, roomy, *analyze(*builder.build()));
  CHECK((result.registers == std::vector<Register>{{.first = 0}, {.first = 2}}));
}

TEST_CASE("the ends of a phi and of a tie share a register, unless one lives on") {
  FunctionBuilder builder;
  const ValueId start = builder.add_value({.bits = 64});
  const ValueId sum = builder.add_value({.bits = 64});
  const ValueId next = builder.add_value({.bits = 64});
  const ValueId kept = builder.add_value({.bits = 128});
  const ValueId changed = builder.add_value({.bits = 128});
  const BlockId entry = builder.add_block();
  builder.add_instruction({def(kept)});
  const InstructionId changes = builder.add_instruction({def(changed), tied(use(kept), 0)});
  builder.add_instruction({def(start), use(changed)});
  const BlockId loop = builder.add_block();
  builder.add_phi({def(sum), incoming(start, entry), incoming(next, loop)});
  builder.add_instruction({def(next), tied(use(sum), 0), use(kept)});
  builder.add_edge({entry, loop});
  builder.add_edge({loop, loop});
  const Assignment result = *assign(gfx942, roomy, *analyze(*builder.build()));
  CHECK((result.copies == std::vector<RemainingCopy>{{changes, 1}}));
  CHECK((result.total_vgprs == TotalVgprs{8} && result.least == TotalVgprs{8}));
}

TEST_CASE("fixed values stay, and two that collide are an error") {
  const Value first{.argument = true, .fixed = 3U};
  CHECK(assign(gfx942, roomy, all_live({first, {.bits = 128}}))->registers[1].first == 4);
  CHECK(assign(gfx942, roomy, all_live({first, first})).error().code == ErrorCode::unassignable);
  CHECK(assign(gfx942, roomy, all_live({{.bits = 64, .fixed = 3U}})).error().code == ErrorCode::bad_fixed_register);
  CHECK(assign(gfx942, roomy, all_live({{.fixed = 256U}})).error().code == ErrorCode::bad_fixed_register);
}

TEST_CASE("on a chip whose SGPR count is fixed, every kernel has that count") {
  constexpr Target tonga = *find_target("gfx802");
  CHECK(assign(tonga, budget(tonga), all_live({{RegisterKind::sgpr}}))->usage.sgprs == Sgprs{96});
}

TEST_CASE("what does not fit is an answer, with its count and the values on top") {
  const Liveness liveness = all_live(std::vector(3, Value{.bits = 1024}));
  const Assignment result = *assign(gfx900, budget(gfx900), liveness);
  CHECK((!result.fits && result.total_vgprs == TotalVgprs{96} && result.on_top.size() == 1));
  CHECK(result.registers[result.on_top[0].index].first == 64);
  const Expected likely = expected(gfx900, budget(gfx900), liveness);
  CHECK((likely.total_vgprs == TotalVgprs{64} && likely.unspilled == TotalVgprs{96} && likely.waves == Waves{4}));
  // Far past any GPU, values are still kept apart.
  const Liveness huge = all_live(std::vector(100, Value{.bits = 1024}));
  const Assignment stacked = *assign(gfx900, budget(gfx900), huge, {.effort = 1});
  CHECK(stacked.total_vgprs == TotalVgprs{3200});
  CHECK(check_assignment(gfx900, budget(gfx900), huge.function(), stacked.registers)->code ==
        FaultCode::outside_budget);
}

TEST_CASE("LLVM is expected to lose what alignment costs in its order") {
  // Two triples and two singles fill 8 registers, but three triples alone leave gaps at 3 and 7.
  CHECK(expected(gfx942, roomy, all_live({{}, {}, {.bits = 96}, {.bits = 96}})).total_vgprs == TotalVgprs{8});
  CHECK(expected(gfx942, roomy, all_live(std::vector(3, Value{.bits = 96}))).total_vgprs == TotalVgprs{11});
  CHECK(expected(gfx900, roomy, all_live(std::vector(3, Value{.bits = 96}))).total_vgprs == TotalVgprs{9});
}
