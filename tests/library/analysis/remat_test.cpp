#include <cmath>
#include <regbudget/analysis/remat.hpp>
#include <regbudget/targets.hpp>

#include "library/analysis/interpreter.hpp"
#include "library/analysis/random_function.hpp"
#include "library/analysis/shapes.hpp"
#include "support/test.hpp"

using namespace regbudget;
using support::Program;
using support::Random;
using support::Writer;

namespace {

Budget tiny(std::uint32_t sgprs, std::uint32_t vgprs) {
  return {.sgprs = Sgprs{sgprs}, .total_vgprs = TotalVgprs{vgprs}, .waves_per_eu = {Waves{1}, Waves{10}}};
}

Plan plan_for(const Program& program, const Budget& allowed, Goal goal = Goal::fits) {
  return *plan(gfx900, allowed, *analyze(program.function), program.traits, program.frequencies, goal);
}

std::uint32_t any_state(Random& random) {
  return (random.chance(5) ? support::mode_state : 0) | (random.chance(12) ? support::mask_state : 0);
}

void add_random_value(Random& random, Writer& writer, std::vector<ValueId>& values, std::vector<ValueId>& scalars) {
  const bool is_scalar = random.chance(40);
  // A scalar instruction reads no vector register, and does not look at the mask.
  const std::vector<ValueId>& inputs = is_scalar ? scalars : values;
  const auto add = [&](std::vector<Operand> operands, bool has_input) {
    if (has_input && !inputs.empty())
      operands.push_back(use(inputs[random.below(inputs.size())], random.pick({Parts::all(), Parts::registers(1)})));
    const std::uint32_t mask = is_scalar ? 0 : support::mask_state;
    writer.add(operands, {random.chance(80), 1.0 + random.below(3), random.below(2) | mask,
                          random.chance(30) ? any_state(random) : 0, random.chance(5), random.chance(5),
                          random.chance(90) ? mask : 0, true});
  };
  const bool argument = random.chance(10);
  const ValueId value =
      writer.builder.add_value({is_scalar ? RegisterKind::sgpr : RegisterKind::vgpr, 64, 0, argument});
  const bool in_parts = random.chance(30);
  if (!argument) add({in_parts ? undef(def(value, Parts::registers(0))) : def(value)}, random.chance(50));
  values.push_back(value);
  if (is_scalar) scalars.push_back(value);
  if (in_parts) add({def(value, Parts::registers(1))}, true);
}

// Tuples built in parts, chains of inputs, redefinitions, state and masks, on any graph.
Program random_program(Random& random, std::uint32_t filler = 0) {
  Writer writer;
  std::vector<ValueId> values;
  std::vector<ValueId> scalars;
  const auto any_use = [&] {
    return use(values[random.below(values.size())], random.pick({Parts::all(), Parts::registers(1)}));
  };
  const std::uint32_t blocks = random.between(1, 5);
  for (const Edge& edge : support::random_edges(random, blocks)) writer.builder.add_edge(edge);
  for (std::uint32_t block = 0; block < blocks; ++block) {
    writer.builder.add_block();
    for (std::uint32_t i = 0; i < filler && block == 0; ++i) writer.add({});
    while (values.empty() || random.chance(block == 0 ? 88 : 60)) add_random_value(random, writer, values, scalars);
    if (const ValueId input = any_use().value; random.chance(30)) {
      const bool is_scalar = std::ranges::find(scalars, input) != scalars.end();
      const ValueId result = writer.builder.add_value({is_scalar ? RegisterKind::sgpr : RegisterKind::vgpr, 64});
      writer.add({def(result), tied(use(input), 0), any_use()}, {.reads_own_lane = true});
    }
    while (random.chance(80)) {
      writer.add({random.chance(10) ? def(any_use().value) : any_use(), any_use()},
                 {.writes_state = any_state(random), .reads_own_lane = random.chance(85)});
    }
  }
  std::vector<double> frequencies(blocks);
  for (double& frequency : frequencies) frequency = random.between(1, 8);
  return writer.finish(frequencies);
}

void require_same_meaning(const Program& program, const Plan& result) {
  for (std::uint32_t path = 0; path < 4; ++path) {
    REQUIRE(support::refines(support::Interpreter{result.rewrite.function, program.traits}.run(path),
                             support::Interpreter{program.function, program.traits}.run(path)));
  }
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
    require_same_meaning(program, result);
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
        if (&move != &spare) others.push_back(detail::cut_of(move));
      }
      const Excess without = afresh(detail::CutApplier{recipes, program.frequencies}.apply(others).function).excess;
      REQUIRE((without.vgprs > after.excess.vgprs || without.sgprs > after.excess.sgprs));
    }
  }
  CHECK(moves > 300);
}

TEST_CASE("the estimates for large functions come near the exact search") {
  std::array<std::uint32_t, 2> over{};
  std::array<double, 2> cost{};
  for (std::uint32_t seed = 0; seed < 150; ++seed) {
    INFO("seed " << seed);
    // Empty instructions change nothing but the method.
    for (const std::size_t large : {0U, 1U}) {
      Random random{seed};
      const Program program = random_program(random, large == 1 ? 400 : 0);
      const Plan result = plan_for(program, tiny(20, random.between(4, 8)));
      require_same_meaning(program, result);
      over[large] += result.after.excess.vgprs.value();
      cost[large] += result.cost;
    }
  }
  CHECK(over[1] <= over[0] * 1.1);
  CHECK(cost[1] <= cost[0] * 1.2);
}

TEST_CASE("large plans have just the moves that arithmetic calls for") {
  const Budget allowed = budget(gfx900, Waves{10});
  // 24 constants may stay, or 23 if the first to be read is a copy.
  const Plan of_constants = plan_for(support::constants(1000), allowed);
  CHECK((of_constants.reached && of_constants.rewrite.moves.size() <= 977));
  CHECK(plan_for(support::chain(1000), allowed).reached);
  // 16 + 13 registers are 5 too many in each block.
  for (const bool nested : {false, true}) {
    const Plan of_blocks = plan_for(support::blocks(200, nested), allowed);
    CHECK((of_blocks.reached && of_blocks.rewrite.moves.size() == 5UL * 200));
  }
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
