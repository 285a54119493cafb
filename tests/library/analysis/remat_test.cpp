#include <cmath>
#include <regbudget/analysis/remat.hpp>
#include <regbudget/targets.hpp>

#include "library/analysis/interpreter.hpp"
#include "library/analysis/random_function.hpp"
#include "library/analysis/shapes.hpp"
#include "support/test.hpp"

using namespace regbudget;
using support::Random;
using support::Shape;
using support::Writer;

namespace {

Budget tiny(std::uint32_t sgprs, std::uint32_t vgprs) {
  return {.sgprs = Sgprs{sgprs}, .total_vgprs = TotalVgprs{vgprs}, .waves_per_eu = {Waves{1}, Waves{10}}};
}

Plan plan_for(const Shape& program, const Budget& allowed, Goal goal = Goal::fits) {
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
Shape random_program(Random& random, std::uint32_t filler = 0) {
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

void require_same_meaning(const Shape& program, const Plan& result) {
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
    const Shape program = random_program(random);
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

    const detail::RematAnalysis remat_info{program.function, program.traits};
    for (const Move& spare : result.rewrite.moves) {
      detail::Remats others;
      for (const Move& move : result.rewrite.moves) {
        if (&move != &spare) others.push_back(detail::remat_of(move));
      }
      const Excess without =
          afresh(detail::Rematerializer{remat_info, program.frequencies}.apply(others).function).excess;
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
      const Shape program = random_program(random, large == 1 ? 400 : 0);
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
    const Shape program = writer.finish({1});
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

TEST_CASE("values that share a dead base move together") {
  const Budget allowed = budget(gfx900, Waves{10});
  // Beside 16 registers and the base, 7 addresses stay, or 6 if the base takes two.
  for (const std::uint32_t size : {12U, 1000U}) {
    for (const std::uint32_t base : {1U, 2U}) {
      INFO(size << " from " << base);
      const Shape program = support::addresses(size, 32 * base);
      const Plan result = plan_for(program, allowed);
      CHECK(result.reached);
      CHECK(result.rewrite.moves.size() == size - (8 - base));
      require_same_meaning(program, result);
    }
  }
  // Two addresses free no more than their base takes.
  CHECK(plan_for(support::addresses(2, 64), tiny(8, 17)).rewrite.moves.empty());
}

TEST_CASE("so do sums of a row and a column, in every block of a large function") {
  constexpr std::uint32_t tiles = 40;
  Writer writer;
  for (std::uint32_t tile = 0; tile < tiles; ++tile) {
    writer.next_block();
    std::array<ValueId, 8> bases;
    for (ValueId& base : bases) base = writer.constant(RegisterKind::vgpr, 32, {});
    std::vector<ValueId> sums;
    for (std::size_t i = 0; i < 16; ++i) {
      writer.add({def(sums.emplace_back(writer.builder.add_value({}))), use(bases[i / 4]), use(bases[4 + (i % 4)])},
                 {.recomputable = true});
    }
    writer.constant(RegisterKind::vgpr, 512, {});
    for (const ValueId sum : sums) writer.add({use(sum)});
  }
  // 16 registers and 16 sums become 16 and the 8 bases.
  const Shape program = writer.finish();
  const Plan result = plan_for(program, tiny(8, 24));
  CHECK(result.before.vgprs == Vgprs{32});
  CHECK(result.reached);
  require_same_meaning(program, result);
}

namespace {

// `count` values of 32 registers of each kind in turn, which are live at once. `constants` more live through each turn.
Shape in_turns(std::initializer_list<std::pair<RegisterKind, std::uint32_t>> turns, std::uint32_t constants = 0) {
  Writer writer;
  writer.next_block();
  for (const auto& [kind, count] : turns) {
    std::vector<ValueId> held;
    held.reserve(constants);
    for (std::uint32_t i = 0; i < constants; ++i) held.push_back(writer.constant(kind, 32));
    std::vector<Operand> reads;
    reads.reserve(count);
    for (std::uint32_t i = 0; i < count; ++i) reads.push_back(use(writer.constant(kind, 1024, {})));
    writer.add(reads);
    for (const ValueId value : held) writer.add({use(value)});
  }
  return writer.finish();
}

Plan plan_on(const Target& target, std::uint32_t waves, const Shape& program, Goal goal = Goal::fits) {
  return *plan(target, budget(target, Waves{waves}), *analyze(program.function), program.traits, program.frequencies,
               goal);
}

}  // namespace

TEST_CASE("banks that peak apart add up on a shared file") {
  using enum RegisterKind;
  // llc 22 gives this kernel 192 registers and 2 waves on gfx942, and 96 and 2 waves on gfx908.
  const Shape apart = in_turns({{vgpr, 3}, {agpr, 3}});
  const Plan shared = plan_on(gfx942, 4, apart);
  CHECK((shared.after.total_vgprs == TotalVgprs{96} && shared.after.footprint == TotalVgprs{192}));
  CHECK((shared.after.waves == Waves{2} && shared.after.excess.total_vgprs == TotalVgprs{64}));
  CHECK((!shared.reached && shared.after.forecast.outcome == SpillOutcome::copies));
  CHECK((shared.obstacle->kind == PeakKind::vgpr && shared.obstacle->count == 96));
  CHECK(plan_on(gfx942, 2, apart).after.forecast.margin.total_vgprs == TotalVgprs{64});
  CHECK(plan_on(gfx942, 4, apart, Goal::no_scratch).reached);
  const Plan separate = plan_on(gfx908, 2, apart);
  CHECK((separate.reached && separate.after.footprint == TotalVgprs{96} && separate.after.waves == Waves{2}));

  // AVGPRs use both banks while those are empty, and count only beyond that.
  CHECK(plan_on(gfx942, 2, in_turns({{vgpr, 3}, {avgpr, 5}, {agpr, 3}})).after.footprint == TotalVgprs{192});
  CHECK(plan_on(gfx942, 2, in_turns({{vgpr, 3}, {avgpr, 7}, {agpr, 3}})).after.footprint == TotalVgprs{224});
}

TEST_CASE("a plan lowers the peaks of both banks, though no instruction is over") {
  using enum RegisterKind;
  const Shape program = in_turns({{vgpr, 2}, {agpr, 2}}, 6);
  // 72 + 70 must become 64 + 64.
  const Plan both = plan_on(gfx942, 4, program);
  CHECK((both.before.footprint == TotalVgprs{142} && both.after.footprint == TotalVgprs{128}));
  CHECK((both.reached && both.rewrite.moves.size() == 12 && both.after.waves == Waves{4}));
  require_same_meaning(program, both);
  // 72 + 102 must become 168, which takes two ArchVGPRs and two AGPRs, or six of one bank.
  const Plan some = plan_on(gfx942, 3, in_turns({{vgpr, 2}, {agpr, 3}}, 6));
  CHECK((some.reached && some.rewrite.moves.size() <= 6));
}

TEST_CASE("the waves to request are those that the kernel can have") {
  constexpr Range<Threads> size = exactly(Threads{256});
  CHECK(waves_to_request(gfx942, Waves{4}, budget(gfx942, {.workgroup = size})) == Waves{4});
  // Two workgroups of 32 KiB fill the LDS, and each has one wave on a SIMD.
  CHECK(waves_to_request(gfx942, Waves{4}, budget(gfx942, {.workgroup = size, .lds = Bytes{32768}})) == Waves{2});
  CHECK(waves_to_request(gfx942, Waves{4},
                         budget(gfx942, {.workgroup = size, .waves_per_eu = Request<Waves>{Waves{1}, Waves{3}}})) ==
        Waves{3});
}
