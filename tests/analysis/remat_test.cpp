#include <bit>
#include <cmath>
#include <regbudget/analysis/remat.hpp>
#include <regbudget/targets.hpp>

#include "analysis/random_function.hpp"
#include "support/test.hpp"

using namespace regbudget;
using support::Random;

namespace {

struct Program {
  Function function;
  std::vector<InstructionTraits> traits;
  std::vector<double> frequencies;
};

// Builds a program whose tags number its instructions.
struct Writer {
  FunctionBuilder builder;
  std::vector<InstructionTraits> traits;

  void add(const std::vector<Operand>& operands, InstructionTraits trait = {}) {
    builder.add_instruction(operands, traits.size());
    traits.push_back(trait);
  }
  ValueId constant(RegisterKind kind, std::uint32_t bits, InstructionTraits trait = {.recomputable = true}) {
    const ValueId value = builder.add_value({kind, bits});
    add({def(value)}, trait);
    return value;
  }
  Program finish(std::vector<double> frequencies) { return {*builder.build(), traits, std::move(frequencies)}; }
};

Budget tiny(std::uint32_t sgprs, std::uint32_t vgprs) {
  return {.sgprs = Sgprs{sgprs}, .total_vgprs = TotalVgprs{vgprs}, .waves_per_eu = {Waves{1}, Waves{10}}};
}

Plan plan_for(const Program& program, const Budget& allowed, Goal goal = Goal::fits) {
  return *plan(gfx900, allowed, *analyze(program.function), program.traits, program.frequencies, goal);
}

// Tuples built in parts, chains of inputs, redefinitions and state, on any graph.
Program random_program(Random& random) {
  Writer writer;
  std::vector<ValueId> values;
  const auto any_use = [&] {
    return use(values[random.below(values.size())], random.pick({Parts::all(), Parts::registers(1)}));
  };
  const auto any_trait = [&] {
    return InstructionTraits{random.chance(80),          1.0 + random.below(3), random.below(2),
                             random.chance(6) ? 1U : 0U, random.chance(5),      random.chance(5)};
  };
  const std::uint32_t blocks = random.between(1, 5);
  for (const Edge& edge : support::random_edges(random, blocks)) writer.builder.add_edge(edge);
  for (std::uint32_t block = 0; block < blocks; ++block) {
    writer.builder.add_block();
    while (values.empty() || random.chance(block == 0 ? 88 : 50)) {
      const ValueId value = writer.builder.add_value({random.pick({RegisterKind::sgpr, RegisterKind::vgpr}), 64});
      const bool in_parts = random.chance(30);
      std::vector<Operand> operands{in_parts ? undef(def(value, Parts::registers(0))) : def(value)};
      if (!values.empty() && random.chance(40)) operands.push_back(any_use());
      writer.add(operands, any_trait());
      values.push_back(value);
      if (in_parts) writer.add({def(value, Parts::registers(1)), any_use()}, any_trait());
    }
    while (random.chance(80)) {
      writer.add({random.chance(10) ? def(any_use().value) : any_use(), any_use()},
                 {.writes_state = random.chance(8) ? 1U : 0U});
    }
  }
  std::vector<double> frequencies(blocks);
  for (double& frequency : frequencies) frequency = random.between(1, 8);
  return writer.finish(frequencies);
}

using Registers = std::vector<std::array<std::uint64_t, 2>>;

template <class Visit>
void each_register(std::span<const Operand> operands, bool defs, Registers& registers, Visit visit) {
  for (const Operand& operand : operands) {
    for (std::uint32_t i = 0; i < 2 && operand.is_def == defs; ++i) {
      if ((operand.parts.mask & Parts::registers(i).mask) != 0) visit(registers[operand.value.index][i]);
    }
  }
}

// Walks a seeded path, and returns what each instruction that cannot be recomputed has read.
std::vector<std::uint64_t> interpret(const Function& function, const std::vector<InstructionTraits>& traits,
                                     std::uint32_t seed) {
  const auto mix = [](std::uint64_t a, std::uint64_t b) { return ((std::rotl(a, 17) ^ b) * 0x9E3779B97F4A7C15) + 1; };
  Random path{seed};
  Registers registers(function.values().size());
  std::vector<std::uint64_t> trace;
  std::uint64_t state = 0;
  BlockId block;
  for (int step = 0; step < 20; ++step) {
    for (const InstructionId id : function.instructions(block)) {
      const InstructionTraits& trait = traits[function.instruction(id).tag];
      std::uint64_t result = mix(function.instruction(id).tag, trait.reads_state != 0 ? state : 0);
      each_register(function.operands(id), false, registers, [&](std::uint64_t held) { result = mix(result, held); });
      if (!trait.recomputable || trait.writes_state != 0) result = mix(trace.emplace_back(result), trace.size());
      if (trait.writes_state != 0) state = result;
      each_register(function.operands(id), true, registers,
                    [&](std::uint64_t& held) { held = result = mix(result, 1); });
    }
    const auto edges = function.control_flow().edges_from(block);
    if (edges.empty()) break;
    block = edges[path.below(edges.size())].to;
  }
  return trace;
}

}  // namespace

TEST_CASE("plans keep the program's meaning, predict its pressure and have no spare move") {
  std::size_t moves = 0;
  for (std::uint32_t seed = 0; seed < 500; ++seed) {
    INFO("seed " << seed);
    Random random{seed};
    const Program program = random_program(random);
    const Budget allowed = tiny(random.between(4, 8), random.between(4, 8));
    const Goal goal = random.pick({Goal::fits, Goal::vectors_fit});
    const Plan result = plan_for(program, allowed, goal);
    moves += result.rewrite.moves.size();
    for (std::uint32_t path = 0; path < 4; ++path) {
      REQUIRE(interpret(result.rewrite.function, program.traits, path) ==
              interpret(program.function, program.traits, path));
    }
    const auto afresh = [&](const Function& function) {
      return demand(gfx900, allowed, *analyze(function), function.instructions());
    };
    const Demand after = afresh(result.rewrite.function);
    REQUIRE((after.usage == result.after.usage && after.excess == result.after.excess));
    REQUIRE(after.excess.vgprs <= result.before.excess.vgprs);
    REQUIRE(result.obstacle.has_value() != result.reached);

    const detail::Recipes recipes{program.function, program.traits};
    for (const Move& spare : result.rewrite.moves) {
      detail::Cuts others;
      for (const Move& move : result.rewrite.moves) {
        if (&move != &spare) others.push_back({move.before.index, move.value.index});
      }
      const Excess without = afresh(detail::CutApplier{recipes, program.frequencies}.apply(others).function).excess;
      REQUIRE((without.vgprs > after.excess.vgprs || without.sgprs > after.excess.sgprs));
    }
  }
  CHECK(moves > 300);
}

TEST_CASE("small plans cost what brute force finds") {
  // Constants live through a squeeze in bb.1, and each is read once in a later block: a knapsack.
  for (std::uint32_t seed = 0; seed < 100; ++seed) {
    INFO("seed " << seed);
    Random random{seed};
    constexpr std::uint32_t count = 6;
    Writer writer;
    std::vector<std::uint32_t> widths;
    std::vector<double> frequencies{1, 1};
    writer.builder.add_block();
    for (std::uint32_t i = 0; i < count; ++i)
      writer.constant(RegisterKind::vgpr, 32 * widths.emplace_back(random.between(1, 4)));
    writer.builder.add_edge({{0}, writer.builder.add_block()});
    writer.constant(RegisterKind::vgpr, 1024, {});
    for (std::uint32_t i = 0; i < count; ++i) {
      writer.builder.add_edge({{i + 1}, writer.builder.add_block()});
      writer.add({use({i})});
      frequencies.push_back(random.between(1, 20));
    }
    const std::uint32_t room = random.below(10);
    double best = INFINITY;
    for (std::uint32_t moved = 0; moved < 1U << count; ++moved) {
      std::uint32_t held = 0;
      double cost = 0;
      for (std::uint32_t i = 0; i < count; ++i) {
        if (((moved >> i) & 1) == 1) {
          cost += frequencies[i + 2];
        } else {
          held += widths[i];
        }
      }
      if (held <= room) best = std::min(best, cost);
    }
    const Plan result = plan_for(writer.finish(frequencies), tiny(8, 32 + room));
    REQUIRE((result.reached && result.cost == best));
  }
}

TEST_CASE("when spilled SGPRs push the vectors over, SGPRs go first and VGPRs second") {
  const auto kinds_moved = [](bool sgpr_recomputable, std::uint32_t vgprs, Goal goal) {
    Writer writer;
    writer.builder.add_block();
    const ValueId sgpr = writer.constant(RegisterKind::sgpr, 32, {.recomputable = sgpr_recomputable, .cost = 5});
    const ValueId vgpr = writer.constant(RegisterKind::vgpr, 32);
    const ValueId scalars = writer.constant(RegisterKind::sgpr, 256, {});
    writer.add({use(writer.constant(RegisterKind::vgpr, 224, {})), use(scalars)});
    writer.add({use(sgpr), use(vgpr)});
    const Program program = writer.finish({1});
    const Plan result = plan_for(program, tiny(8, vgprs), goal);
    CHECK(result.after.excess.vectors_fit());
    std::string kinds;
    for (const Move& move : result.rewrite.moves) kinds += name(program.function.value(move.value).kind);
    return kinds;
  };
  CHECK(kinds_moved(true, 8, Goal::vectors_fit) == "sgpr");
  CHECK(kinds_moved(false, 8, Goal::vectors_fit) == "vgpr");
  CHECK(kinds_moved(true, 9, Goal::vectors_fit).empty());
  CHECK(kinds_moved(true, 9, Goal::fits) == "sgpr");
}

TEST_CASE("a move that only extends a wider input is no saving, and the obstacle is named") {
  Writer writer;
  writer.builder.add_block();
  const ValueId input = writer.constant(RegisterKind::vgpr, 64, {});
  const ValueId result = writer.builder.add_value({});
  writer.add({def(result), use(input)}, {.recomputable = true});
  const ValueId squeeze = writer.constant(RegisterKind::vgpr, 128, {});
  writer.add({use(result)});
  const Plan outcome = plan_for(writer.finish({1}), tiny(8, 4));
  CHECK((outcome.rewrite.moves.empty() && !outcome.reached));
  CHECK((outcome.obstacle->count == 5 && outcome.obstacle->values.front().value == squeeze));
}
