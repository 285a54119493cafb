// Uses every public name that release 1.1 added. Later releases must not change what is in it.
#include <regbudget/analysis/finished.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/idle.hpp>
#include <regbudget/analysis/remat.hpp>
#include <regbudget/analysis/tracker.hpp>
#include <regbudget/cards.hpp>
#include <regbudget/words.hpp>

#include "support/test.hpp"

using namespace regbudget;

namespace {

// These must compile; other tests check the values.
template <class... Names>
constexpr void pin(const Names&... /*names*/) {}

}  // namespace

TEST_CASE("the core's names of 1.1") {
  using A = AdviceCode;
  pin(A::cannot_launch, A::above_launch_bound, A::bank_exceeded, A::attribute_ignored, A::attribute_adjusted,
      A::waves_missed, A::waves_met, A::padded, A::next_wave, A::free_registers, A::no_next_wave, A::next_workgroup,
      A::better_workgroup, A::printed_for_best_size, A::dynamic_lds_unseen, A::trap_handler_sgprs, A::lds_granule,
      A::hardware_has_more, A::whole_workgroups, A::capped, A::launch_bound, A::force_waves, A::hardware_has_less,
      A::small_grid, A::partial_round, A::grid_unanswered, A::fits, A::spills_to_lanes, A::copies_between_banks,
      A::spills_to_memory, A::tight, A::lower_bound, A::metadata_disagrees, A::largest_launch, A::near_step, A::spilled,
      name(A::allocation_costs));
  pin(ErrorCode::bad_wave_range, ErrorCode::empty_grid, ErrorCode::too_few_compute_units, Error{}.value, Rules::llvm19,
      SpillOutcome::fits, SpillOutcome::lanes, SpillOutcome::copies, name(SpillOutcome::memory));

  const Card card = find_card("MI300X").value();
  const Target target = *find_card_or_target(card.name);
  const Gpu& gpu = target.gpu();
  pin(cards, card.gpu, gpu.has_wgp_bit, gpu.hardware_vgpr_file, gpu.hardware_vgpr_granule, bare_target_id(""),
      rules_of_llvm(22), find_rules("llvm22"), with_wgp_bit(gpu, {}, true), occupancy_percent(target, Waves{1}),
      each(exactly(Waves{1})), Vgprs{4} / 2, Vgprs{4} / Vgprs{2}, ++Vgprs{}, --Vgprs{});

  const Launch launch{.usage = {.vgprs = Vgprs{130}},
                      .has_size = false,
                      .waves_per_eu = {},
                      .compute_units = card.compute_units,
                      .grid = Workgroups{1}};
  const AdviceList list = advise(target, launch);
  const Advice advice = *list.find(A::next_wave);
  const Saving saved = saving(target, launch.usage, {});
  std::array<char, words_buffer_size> text{};
  each_figure(advice, [](std::string_view, const auto&) {});
  pin(validate(target, launch), can_launch(target, launch), meets_waves_per_eu(target, launch), list.begin(),
      list.end(), list.size(), list.empty(), advice.code, advice.resources, advice.waves, advice.wanted, advice.threads,
      advice.total_vgprs, advice.sgprs, advice.lds, advice.saving, advice.note, advice.cap, advice.with_agprs,
      advice.spare, advice.grid, advice.workgroups, saved.total_vgprs, saved.sgprs, saved.lds,
      describe(target, advice, text), describe(advice.resources, text), advise(target, Attributes{}));

  const WaveShare share = wave_share(target, launch.usage);
  const DeviceFill fill = device_fill(target, launch.usage, ComputeUnits{1}, launch.grid);
  const Budget allowed = budget(target, Waves{2}, budget(target));
  const Forecast ahead = forecast(target, allowed, {});
  const Margin margin = ahead.margin;
  const Assessment verdicts = assess(
      target, FinishedKernel{
                  .launch = launch, .allocation = {}, .printed_waves = {}, .launch_bound = {}, .size_assumed = false});
  pin(share.vgprs, share.padding, share.agprs, share.unused, share.size, fill.workgroups, fill.rounds, fill.last_round,
      allowed.free_split, ahead.outcome, ahead.tight, ahead.shortfall, margin.vgprs, margin.agprs, margin.total_vgprs,
      verdicts.waves, verdicts.unpadded_waves, verdicts.limited_by, verdicts.next, verdicts.resident,
      verdicts.assured_waves, verdicts.advice);
  // Braces alone still mean a Usage, as they did in 1.0.
  CHECK(validate(gfx900, {.workgroup = exactly(Threads{0})})->code == ErrorCode::bad_workgroup);
}

TEST_CASE("the analyses' names of 1.1") {
  using H = Hindrance;
  pin(H::not_recomputable, H::redefined, H::input_changes, H::state_changes, H::crosses_lanes, H::leaves_loop,
      H::not_always_defined, H::no_place, H::needed_here, name(H::inputs_as_large), describe(H::no_gain),
      InstructionTraits{.masked_by = 0, .reads_own_lane = false});

  // One value is carried through a loop that does nothing with it.
  FunctionBuilder builder;
  const ValueId carried = builder.add_value({});
  const BlockId entry = builder.add_block();
  const InstructionId first = builder.add_instruction({def(carried)});
  const BlockId loop = builder.add_block();
  builder.add_instruction({});
  const BlockId exit = builder.add_block();
  builder.add_instruction({use(carried)});
  for (const Edge& edge : {Edge{entry, loop}, Edge{loop, loop}, Edge{loop, exit}}) builder.add_edge(edge);
  const Liveness liveness = *analyze(*builder.build());
  const Region all = liveness.function().instructions();

  const auto track = [&](auto tracker) {
    tracker.check_order();
    tracker.reset(entry, liveness.function().instructions(entry));
    pin(tracker.ready(first), tracker.max_total_vgprs(gfx942));
    tracker.place(first);
    tracker.undo();
  };
  track(UpwardTracker{liveness});
  track(DownwardTracker{liveness});

  const Demand needed = demand(gfx942, budget(gfx942), liveness, all);
  const std::vector<InstructionTraits> traits(all.size());
  pin(needed.forecast, advise(gfx942, budget(gfx942), needed, true), advise_finished(gfx942, needed, {}, true),
      reaches(Goal::no_scratch, needed),
      plan(gfx942, budget(gfx942), liveness, traits, std::vector(3, 1.0))->hindrances);
  const IdleValues idle = *idle_values(gfx942, liveness, peak(gfx942, liveness, PeakKind::vgpr, all));
  CHECK(idle.loop_header == loop);
  CHECK(idle.values.size() == 1);
}
