// The analyses' names that the docs show. A release may add to this file, and must not break what is in it.
#include <regbudget/analysis/finished.hpp>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/idle.hpp>
#include <regbudget/analysis/remat.hpp>
#include <regbudget/analysis/tracker.hpp>
#include <regbudget/json.hpp>

#include "support/pin.hpp"
#include "support/test.hpp"

using namespace regbudget;
using support::pin;

TEST_CASE("the analyses' enumerators") {
  const auto names = [](auto... values) { return ((std::string{name(values)} + " ") + ...); };
  pin(Goal::fits, Goal::vectors_fit);
  pin(Mismatch::no_machine_block, Mismatch::split_block, Mismatch::predecessors_differ,
      describe(Mismatch::successors_differ));
  CHECK(names(PeakKind::sgpr, PeakKind::vgpr, PeakKind::agpr, PeakKind::avgpr, PeakKind::total_vgpr) ==
        "sgpr vgpr agpr avgpr total_vgpr ");
  CHECK(names(Location::in_register, Location::in_memory) == "register memory ");
}

TEST_CASE("functions, liveness, peaks, plans and profiles") {
  FunctionBuilder builder;
  const ValueId v = builder.add_value(Value{.kind = RegisterKind::vgpr, .bits = 64, .tag = Tag{1}});
  const ValueId w = builder.add_value({});
  const BlockId entry = builder.add_block();
  const InstructionId first =
      builder.add_instruction({early_clobber(def(v, Parts::all())), tied(undef(use(v)), 0)}, Tag{2});
  builder.add_instruction({def(w)});
  builder.add_instruction({use(v, Parts::registers(0) | Parts::halves(2, 2))});
  builder.add_edge(Edge{.from = entry, .to = builder.add_block(), .weight = 1});
  builder.add_phi({undef(def(w)), undef(incoming(w, entry))});
  const Liveness liveness = *analyze(*builder.build(), default_live_limit);
  const Function& f = liveness.function();
  const ControlFlow& flow = f.control_flow();
  const Region all = f.instructions();
  const Operand& op = f.operands(first)[0];
  const Instruction& instruction = f.instruction(first);
  const Loops& loops = liveness.loops();
  pin(f.blocks(), f.values(), f.instructions(entry), f.value(v), all.first, all.last, all.begin(), all.end(),
      all.size(), all.empty(), all.contains(first), first.index, op.value, op.is_def, op.undef, op.early_clobber,
      op.parts.mask, op.parts.register_count(), op.tied_to, op.from, instruction.block, instruction.is_phi,
      instruction.tag, flow.blocks(), flow.edges(), flow.edges_from(entry), flow.edges_to(entry), loops.header(entry),
      loops.parent(entry), loops.depth(entry), Loops{flow}, liveness.live_in(entry), liveness.live_out(entry),
      LiveParts{.value = v, .parts = {}}, liveness.pressure(first), liveness.max_pressure(all), IdRange<BlockId>{});
  const auto track = [&](auto tracker) {
    tracker.reset({first, {1}});
    const TrackerStep step = tracker.peek(first);
    tracker.place(first);
    pin(step.at, step.live, tracker.pressure(), tracker.max_pressure(), tracker.live_parts(v));
  };
  track(UpwardTracker{liveness});
  track(DownwardTracker{liveness});

  const Budget tight{.total_vgprs = TotalVgprs{2}};
  const Demand d = demand(gfx900, tight, liveness, all);
  const Peak top = peak(gfx900, liveness, limiting_kind(gfx900, d), all);
  const PeakValue& live = top.values[0];
  const Place place = place_of(liveness, first);
  pin(d.sgprs, d.vgprs, d.agprs, d.total_vgprs, d.excess, d.usage, d.waves, top.kind, top.count, top.place,
      top.single_def, top.multi_def, top.padding, live.value, live.parts, live.registers, live.single_def, live.defs,
      live.uses, place.instruction, place.block, place.loop_header, place.loop_depth,
      peak_at(gfx900, liveness, top.kind, first), peak_places(gfx900, liveness, top.kind, all),
      register_count(gfx900, {}, top.kind));

  const std::vector<double> frequencies = estimate_frequencies(flow);
  const std::vector traits(all.size(), InstructionTraits{.recomputable = true,
                                                         .cost = 1,
                                                         .reads_state = 0,
                                                         .writes_state = 0,
                                                         .attached = false,
                                                         .fixed_operands = false});
  const Plan result = *plan(gfx900, tight, liveness, traits, frequencies, Goal::fits);
  const Rewrite& rewrite = result.rewrite;
  pin(result.cost, result.before, result.after, result.reached, result.obstacle, rewrite.function, rewrite.origins,
      rewrite.moves, max_frequency, Move{.value = v, .copy = v, .defs = {}, .before = first, .cost = 0},
      Origin{.instruction = first, .position = first, .is_copy = false});

  const WaveProfile profile{.source = *make_control_flow(2, flow.edges()), .entry_waves = 1, .waves = {1U, 1U}};
  const ProfiledFrequencies measured = *apply_profile(profile, flow, std::vector<Maybe<BlockId>>(2), frequencies);
  const Rejection rejection = measured.rejections[0];
  const SpillPlacement placement = *place_spills(flow, measured.frequencies, std::vector<std::vector<Location>>(2));
  const BlockLocations ends = placement.blocks[0];
  pin(measured.profiled, measured.accepted, measured.changed, rejection.source, rejection.reason, placement.cost,
      ends.entry, ends.exit);
  CHECK(nlohmann::json{d, measured, placement}.size() == 3);
}

TEST_CASE("hindrances, the order of a tracker, advice and idle values") {
  using H = Hindrance;
  pin(H::not_recomputable, H::redefined, H::input_changes, H::state_changes, H::crosses_lanes, H::leaves_loop,
      H::not_always_defined, H::no_place, H::needed_here, name(H::inputs_as_large), describe(H::no_gain),
      InstructionTraits{.masked_by = 0, .reads_own_lane = false});

  // One value is carried through a loop that does nothing with it.
  FunctionBuilder builder;
  const ValueId carried = builder.add_value({.argument = false});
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
  pin(liveness.undefined_values(), needed.forecast, advise(gfx942, budget(gfx942), needed, true),
      advise_finished(gfx942, needed, {}, true), reaches(Goal::no_scratch, needed),
      plan(gfx942, budget(gfx942), liveness, traits, std::vector(3, 1.0))->hindrances);
  const IdleValues idle = *idle_values(gfx942, liveness, peak(gfx942, liveness, PeakKind::vgpr, all));
  CHECK(idle.loop_header == loop);
  CHECK(idle.values.size() == 1);
}
