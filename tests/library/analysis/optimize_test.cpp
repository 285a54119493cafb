#include <regbudget/analysis/optimize.hpp>
#include <regbudget/analysis/reassign.hpp>
#include <regbudget/targets.hpp>

#include "library/analysis/simulator.hpp"
#include "support/test.hpp"

namespace {

using namespace regbudget;

// `count` values that are all made before any is read.
Program made_then_read(std::uint32_t count, const InstructionTraits& of_def, const InstructionTraits& of_use = {},
                       const Value& value = {}) {
  FunctionBuilder builder;
  builder.add_block();
  for (std::uint32_t i = 0; i < count; ++i) builder.add_instruction({def(builder.add_value(value))});
  for (std::uint32_t i = 0; i < count; ++i) builder.add_instruction({use({i})});
  std::vector<InstructionTraits> traits(count, of_def);
  traits.resize(std::size_t{2} * count, of_use);
  return Program{*builder.build(), traits};
}

// The default of 1024 threads allows 128 VGPRs. At 256 threads, 96 give 5 waves and 64 give all 8.
const Budget by_default = budget(gfx942, {.agpr_alloc = Request<Agprs>{}});

OptimizeOutcome outcome_of(const Program& program, const Budget& allowed = by_default,
                           const OptimizeOptions& options = {}) {
  return optimize(gfx942, allowed, program, options)->outcome;
}

}  // namespace

TEST_CASE("spills are ended by a new order, or else by recomputing") {
  const Optimized ordered = *optimize(gfx942, by_default, made_then_read(150, {.recomputable = true}));
  CHECK(ordered.outcome == OptimizeOutcome::ends_spills);
  CHECK(ordered.program.function().values().size() == 150);
  CHECK(ordered.before.total_vgprs == TotalVgprs{150});
  CHECK(ordered.after.spills == 0);
  CHECK_FALSE(check_assignment(gfx942, by_default, ordered.program));

  const Optimized repeated =
      *optimize(gfx942, by_default, made_then_read(150, {.recomputable = true}, {.boundary = true}));
  CHECK(repeated.outcome == OptimizeOutcome::ends_spills);
  CHECK(repeated.program.function().values().size() >= 150 + 22);
  CHECK_FALSE(check_assignment(gfx942, by_default, repeated.program));

  // Unless it is told that the kernel needs no AGPRs, LLVM keeps half the budget for them.
  CHECK(optimize(gfx942, budget(gfx942), made_then_read(100, {.recomputable = true}, {.boundary = true}))
            ->after.total_vgprs <= TotalVgprs{64});

  const Optimized stuck = *optimize(gfx942, by_default, made_then_read(150, {}, {.boundary = true}));
  CHECK(stuck.outcome == OptimizeOutcome::too_many_live);
  CHECK(stuck.aim == TotalVgprs{128});
  CHECK(stuck.program.assignment() == nullptr);
}

TEST_CASE("a wave is gained only if it costs at most 5% of the cycles") {
  const Optimized free = *optimize(gfx942, by_default, made_then_read(100, {}));
  CHECK(free.outcome == OptimizeOutcome::gains_wave);
  CHECK(free.before.waves == Waves{4});
  CHECK(free.after.waves == Waves{5});
  // With 96 registers, the last loads wait for the first to arrive, which doubles the time.
  const Optimized dear = *optimize(gfx942, by_default, made_then_read(100, {.latency = 1000}));
  CHECK(dear.outcome == OptimizeOutcome::too_slow);
  CHECK(dear.after == dear.before);
  CHECK(dear.program.assignment()->total_vgprs == TotalVgprs{100});
}

TEST_CASE("no wave is sought that the kernel cannot have") {
  using enum OptimizeOutcome;
  const Program program = made_then_read(100, {});
  CHECK(outcome_of(made_then_read(60, {})) == nothing_to_gain);
  CHECK_FALSE(may_gain(gfx942, by_default, made_then_read(60, {}).liveness()));
  CHECK(may_gain(gfx942, by_default, program.liveness()));
  CHECK(outcome_of(program, by_default, {.seeks_waves = false}) == nothing_to_gain);
  CHECK(outcome_of(program, budget(gfx942, {.waves_per_eu = Request<Waves>{Waves{4}, Waves{4}},
                                            .agpr_alloc = Request<Agprs>{}})) == nothing_to_gain);
  // Four workgroups fill the LDS.
  CHECK(outcome_of(program, budget(gfx942, {.lds = Bytes{16384}, .agpr_alloc = Request<Agprs>{}})) == nothing_to_gain);
  // A second workgroup of 1024 threads needs 8 waves.
  CHECK(optimize(gfx942, budget(gfx942, {.workgroup = exactly(Threads{1024}), .agpr_alloc = Request<Agprs>{}}), program)
            ->aim == TotalVgprs{64});
}

TEST_CASE("the assignment is the judge, and not the pressure") {
  // Only the low half of each aligned pair is ever live, so 70 registers of pressure take 139.
  FunctionBuilder builder;
  builder.add_block();
  for (std::uint32_t i = 0; i < 70; ++i)
    builder.add_instruction({undef(def(builder.add_value({RegisterKind::vgpr, 64}), Parts::registers(0)))});
  for (std::uint32_t i = 0; i < 70; ++i) builder.add_instruction({use({i}, Parts::registers(0))});
  const Optimized result = *optimize(gfx942, by_default, Program{*builder.build()});
  CHECK(result.before.total_vgprs == TotalVgprs{139});
  CHECK(result.outcome == OptimizeOutcome::ends_spills);
  CHECK(result.program.assignment()->total_vgprs <= TotalVgprs{128});
}

TEST_CASE("values that may take either bank need no move while both have room") {
  const Program program = made_then_read(18, {.recomputable = true}, {}, {RegisterKind::avgpr, 512});
  const PlannedProgram planned = plan(gfx942, budget(gfx942, Waves{1}), program);
  CHECK(planned.plan.reached);
  CHECK(planned.plan.rewrite.moves.empty());
  // 288 of them and a budget of 272: one must go, where charging all to the ArchVGPRs would take two.
  Budget tighter = budget(gfx942, Waves{1});
  tighter.total_vgprs = TotalVgprs{272};
  CHECK(plan(gfx942, tighter, program).plan.rewrite.moves.size() == 1);
}

TEST_CASE("our assignment takes the place of LLVM's only for a gain") {
  const Program program = made_then_read(64, {});
  CHECK(assign_after_llvm(gfx942, by_default, program, {}, Vgprs{66}, {}).outcome == OptimizeOutcome::gains_wave);
  CHECK(assign_after_llvm(gfx942, by_default, program, {}, Vgprs{64}, {}).program.assignment() == nullptr);
  CHECK(lacks_waves(gfx942, by_default, {}, Vgprs{66}, {}));
  // With the special ones, 100 SGPRs allow 7 waves at most.
  CHECK_FALSE(
      lacks_waves(gfx942, by_default, {.goal = Goal::no_scratch, .allocated_sgprs = Sgprs{100}}, Vgprs{66}, {}));
  CHECK(assign_before_llvm(gfx942, by_default, program, {}, {}, false).program.assignment() == nullptr);
  CHECK(assign_before_llvm(gfx942, by_default, program, {}, {}, true).program.assignment() != nullptr);
  CHECK(has_many_halves(made_then_read(8, {}, {}, {RegisterKind::vgpr, 16}).liveness()));
  CHECK_FALSE(has_many_halves(made_then_read(7, {}, {}, {RegisterKind::vgpr, 16}).liveness()));
}

TEST_CASE("optimized code computes the same in its registers") {
  using support::simulator::Machine;
  int changed = 0;
  int recomputed = 0;
  for (std::uint32_t seed = 1; seed <= 90; ++seed) {
    CAPTURE(seed);
    const auto [given, steps] = support::simulator::Generator{seed}.generate();
    const Target& target = *std::array{&gfx900, &gfx908, &gfx942}[seed % 3];
    const Pressure peaks = given.liveness().max_pressure(given.function().instructions());
    const Budget allowed{.sgprs = Sgprs{10},
                         .total_vgprs = total_vgprs(target, peaks) * (seed % 3 == 1 ? 5 : 8) / 10,
                         .waves_per_eu = {Waves{1}, Waves{8}}};
    const Optimized result = *optimize(target, allowed, given, {.effort = 5});
    REQUIRE(Machine{result.program, steps}.run() == Machine{given, steps}.run());
    if (result.program.assignment() != nullptr) REQUIRE_FALSE(check_assignment(target, allowed, result.program));
    changed += is_gain(result.outcome) ? 1 : 0;
    recomputed += result.program.function().values().size() > given.function().values().size() ? 1 : 0;
  }
  CHECK(changed > 45);
  CHECK(recomputed > 10);
}

TEST_CASE("no wave is bought with the SGPRs that another needs") {
  // Each of 20 VGPRs could go if its 128-bit scalar result were made before the wide value, and 4 must for a wave.
  FunctionBuilder builder;
  builder.add_block();
  std::vector<Operand> all(52);
  for (Operand& scalar : all) scalar = use(builder.add_value({.kind = RegisterKind::sgpr, .argument = true}));
  for (std::uint32_t i = 0; i < 20; ++i) builder.add_value({.argument = true});
  const ValueId wide = builder.add_value({.bits = 256});
  builder.add_instruction({def(wide)});
  for (std::uint32_t i = 52; i < 72; ++i) {
    const ValueId scalars = builder.add_value({RegisterKind::sgpr, 128});
    builder.add_instruction({def(scalars), use({i})});
    builder.add_instruction({use(scalars), use(wide)});
  }
  builder.add_edge({{0}, builder.add_block()});
  builder.add_instruction(all);
  const Optimized result = *optimize(gfx900, budget(gfx900), Program{*builder.build()}, {.goal = Goal::no_scratch});
  CHECK(result.before.waves == Waves{9});
  CHECK(result.outcome == OptimizeOutcome::too_many_live);
}

TEST_CASE("a spill outside a loop is not paid for inside it") {
  // The loop reads 64 constants, which just fit. One more value is live beside them at the start.
  FunctionBuilder builder;
  std::vector<InstructionTraits> traits(64, {.recomputable = true});
  builder.add_block();
  for (std::uint32_t i = 0; i <= 64; ++i) builder.add_instruction({def(builder.add_value({}))});
  builder.add_instruction({use({64})});
  builder.add_block();
  for (std::uint32_t i = 0; i < 64; ++i) builder.add_instruction({use({i})});
  traits.resize(130);
  builder.add_block();
  for (const Edge edge : {Edge{{0}, {1}}, Edge{{1}, {1}}, Edge{{1}, {2}}}) builder.add_edge(edge);
  const Optimized result = *optimize(gfx900, budget(gfx900), Program{*builder.build(), traits});
  CHECK(result.outcome == OptimizeOutcome::ends_spills);
  CHECK(result.program.function().instructions({1}).size() == 64);
}

TEST_CASE("in place of a scheduler, code is made to fit and keeps as many loads early as the budget allows") {
  const Program given = made_then_read(150, {.latency = 200});
  const Program ordered = order_afresh(gfx942, budget(gfx942, Waves{8}, by_default), given);
  const Vgprs peak = ordered.liveness().max_pressure(ordered.function().instructions()).vgprs;
  CHECK((Vgprs{56} <= peak && peak <= Vgprs{64}));
}
