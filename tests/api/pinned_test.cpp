// Uses every public name of release 1. Later releases may add to this file, and must not change what is in it.
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/analysis/remat.hpp>
#include <regbudget/analysis/tracker.hpp>
#include <regbudget/json.hpp>

#include "support/test.hpp"

using namespace regbudget;

namespace {

// These must compile; other tests check the values.
template <class... Names>
constexpr void keep(const Names&... /*names*/) {}

}  // namespace

static_assert(std::array{REGBUDGET_VERSION_MAJOR, REGBUDGET_VERSION_MINOR, REGBUDGET_VERSION_PATCH} >=
              std::array{1, 0, 0});

TEST_CASE("the enumerators") {
  using E = ErrorCode;
  keep(E::unknown_gpu, E::bad_target_feature, E::bad_gpu_description, E::unsupported_wave_size,
       E::unsupported_dynamic_vgprs, E::unsupported_agprs, E::bad_workgroup, E::bad_waves, E::malformed_attribute,
       E::too_many_registers, E::unknown_block, E::unknown_value, E::bad_value, E::bad_parts, E::bad_operand,
       E::bad_phi, E::too_large, E::bad_frequency, describe(E::wrong_size));
  keep(Reason::illegal_range, Reason::below_workgroup_waves, Reason::above_workgroup_waves, Reason::above_budget,
       Reason::below_max_waves, Reason::too_few_sgprs, Reason::rounded_up, describe(Reason::unsupported));
  keep(Mismatch::no_machine_block, Mismatch::split_block, Mismatch::predecessors_differ,
       describe(Mismatch::successors_differ));
  keep(Feature::any, Feature::on, Feature::off, Goal::fits, Goal::vectors_fit, resources);
  const auto names = [](auto... values) { return ((std::string{name(values)} + " ") + ...); };
  CHECK(names(AgprFile::none, AgprFile::separate, AgprFile::shared, Rules::llvm23, Rules::llvm22) ==
        "none separate shared llvm23 llvm22 ");
  CHECK(names(Resource::vgprs, Resource::sgprs, Resource::lds, Resource::workgroup, Resource::slots) ==
        "vgprs sgprs lds workgroup slots ");
  CHECK(names(Cap::addressable, Cap::workgroup, Cap::lds, Cap::waves_per_eu, Cap::num_vgpr) ==
        "addressable workgroup lds waves_per_eu num_vgpr ");
  CHECK(names(RegisterKind::sgpr, RegisterKind::vgpr, RegisterKind::agpr, RegisterKind::avgpr) ==
        "sgpr vgpr agpr avgpr ");
  CHECK(names(PeakKind::sgpr, PeakKind::vgpr, PeakKind::agpr, PeakKind::avgpr, PeakKind::total_vgpr) ==
        "sgpr vgpr agpr avgpr total_vgpr ");
  CHECK(names(Location::in_register, Location::in_memory) == "register memory ");
  for (const Attribute attribute : {Attribute::workgroup, Attribute::waves_per_eu, Attribute::lds, Attribute::num_vgpr,
                                    Attribute::num_sgpr, Attribute::agpr_alloc, Attribute::dynamic_vgpr_block}) {
    CHECK(find_attribute(name(attribute)) == attribute);
  }
}

TEST_CASE("targets and vocabulary") {
  const Gpu& g = gpus[0];
  keep(g.name, g.elf_machine, g.max_waves, g.has_wave32, g.has_wave64, g.has_wgp, g.vgpr_file, g.vgpr_granule,
       g.vgpr_encoding_unit, g.bank_vgprs, g.agpr_file, g.has_dynamic_vgprs, g.sgpr_file, g.sgpr_granule,
       g.addressable_sgprs, g.allocatable_sgprs, g.reserved_sgprs, g.llvm22_sgpr_steps, g.has_fixed_sgprs,
       g.has_architected_flat_scratch, g.addressable_lds, g.lds_granule, g.hardware_lds, g.hardware_lds_granule,
       g.has_xnack, g.has_sramecc, g.nop_wait_states);
  const Mode mode{.rules = Rules::llvm22,
                  .wave_size = 64,
                  .cu_mode = true,
                  .dynamic_vgpr_block = 0,
                  .xnack = Feature::any,
                  .sramecc = Feature::any};
  const Result<Target> made = make_target(g, mode);
  const Target& t = *made;
  keep(t.gpu(), t.mode(), t.name(), t.wave_size(), t.max_waves(), t.wgp_mode(), t.simds(), t.barriers(), t.lds_bytes(),
       t.vgpr_file(), t.vgpr_granule(), t.addressable_vgprs(), t.addressable_sgprs(), gfx900, gfx908, gfx90a, gfx942);
  const Error error = find_target("x", mode).error();
  keep(error.code, error.subject, error.block, error.instruction, static_cast<bool>(made));
  Count<VgprKind> count{1};
  count += Vgprs{2} * 2;
  count -= Vgprs{1} + Vgprs{2} - Vgprs{1};
  const Maybe<Range<Vgprs>> maybe = exactly(count);
  CHECK((maybe.has_value() && maybe->min.value() == 3 && maybe.value_or({}).max == count));
}

TEST_CASE("occupancy, residency and descriptors") {
  const Usage usage{.vgprs = Vgprs{130},
                    .agprs = Agprs{},
                    .sgprs = Sgprs{},
                    .lds = Bytes{},
                    .dynamic_lds = Bytes{},
                    .workgroup = any_workgroup};
  const Occupancy o = occupancy(gfx942, usage);
  const Limits most = limits(gfx942, Waves{1});
  const Headroom room = headroom(gfx942, usage);
  const NextStep step = *next_wave(gfx942, usage);
  const Residency resident = residency(gfx942, usage);
  ResourceSet set = limited_by(gfx942, usage);
  set.insert(Resource::lds);
  keep(o.total_vgprs, o.by_vgprs, o.by_sgprs, o.by_workgroup, o.waves, most.total_vgprs, most.sgprs, room.total_vgprs,
       room.sgprs, room.lds, step.waves, step.total_vgprs, step.sgprs, step.lds, resident.workgroups, resident.waves,
       resident.limited_by, set.empty(), set.contains(Resource::lds), next_workgroup(gfx942, usage),
       best_workgroup(gfx942, usage), max_lds(gfx942, Workgroups{1}), waves_by_vgprs(gfx942, TotalVgprs{}),
       waves_by_sgprs(gfx942, Sgprs{}), waves_by_workgroup(gfx942, Bytes{}, exactly(Threads{1})), accum_offset(Vgprs{}),
       total_vgprs(gfx942, Vgprs{}, Agprs{}), with_total_vgprs(gfx942, usage, TotalVgprs{}), validate(gfx942, usage),
       validate(gfx942, Waves{}), with_special_sgprs(gfx942, Sgprs{}, SpecialSgprs{.vcc = true, .flat_scratch = true}));
  const DescriptorFields fields = *encode_descriptor(gfx942, usage);
  const Allocation allocation = decode_descriptor(gfx942, fields);
  const Nops padding = nops(gfx942, WaitStates{1}, WaitStates{2});
  keep(fields.vgpr_field, fields.sgpr_field, fields.accum_field, allocation.total_vgprs, allocation.sgprs,
       allocation.accum_offset, padding.wait_states, padding.per_nop, padding.size(), padding.code_bytes(),
       padding.immediate(0));
  CHECK(nlohmann::json{gfx942, usage, o, most, room, step, resident, fields, allocation, padding}.size() == 10);
}

TEST_CASE("budgets and pressures") {
  Attributes attributes{.workgroup = any_workgroup,
                        .waves_per_eu = Request<Waves>{.min = Waves{1}, .max = Waves{2}},
                        .lds = Bytes{},
                        .num_vgpr = {},
                        .num_sgpr = {},
                        .agpr_alloc = {},
                        .dynamic_vgpr_block = {}};
  const Budget b = budget(with_attributes(gfx942, attributes), attributes);
  const Notes& notes = b.notes;
  const Note note = *notes.begin();
  Notes{}.insert(note);
  keep(set_attribute(attributes, "", ""), b.sgprs, b.total_vgprs, b.vgprs, b.agprs, b.waves_per_eu, b.workgroup, b.lds,
       b.capped_by, notes.end(), notes.size(), notes.empty(), notes.ignored(note.attribute), note.ignored, note.reason,
       budget(gfx942, Waves{1}), next_launch_bound(gfx942, attributes));
  const Pressure p{.sgprs = Sgprs{},
                   .vgprs = Vgprs{},
                   .agprs = Agprs{},
                   .avgprs = Avgprs{},
                   .sgpr_tuples = Sgprs{},
                   .vgpr_tuples = Vgprs{},
                   .agpr_tuples = Agprs{},
                   .avgpr_tuples = Avgprs{}};
  const Excess e = excess(gfx942, b, p);
  const Rank key = rank(gfx942, b, p, no_wave_cap);
  const SpillLanes<64> lanes = SpillLanes<64>{Sgprs{1}} + Sgprs{1};
  const SpillSlot slot = SpillLanes<32>::slot(0);
  keep(arch_vgprs(p), total_vgprs(gfx942, p), validate(gfx942, p), e.sgprs, e.spill_vgprs, e.vgprs, e.agprs,
       e.total_vgprs, e.fits(), e.vectors_fit(), e.saving_helps(RegisterKind::sgpr), less(gfx942, b, p, p, no_wave_cap),
       key < rank(gfx942, b, p), lanes.sgprs(), lanes.vgprs(), lanes.free_lanes(), slot.vgpr, slot.lane,
       spill_vgprs(gfx942, Sgprs{}));
  CHECK(nlohmann::json{b, p, e}.size() == 3);
}

TEST_CASE("the analyses") {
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
  keep(f.blocks(), f.values(), f.instructions(entry), f.value(v), all.first, all.last, all.begin(), all.end(),
       all.size(), all.empty(), all.contains(first), first.index, op.value, op.is_def, op.undef, op.early_clobber,
       op.parts.mask, op.parts.register_count(), op.tied_to, op.from, instruction.block, instruction.is_phi,
       instruction.tag, flow.blocks(), flow.edges(), flow.edges_from(entry), flow.edges_to(entry), loops.header(entry),
       loops.parent(entry), loops.depth(entry), Loops{flow}, liveness.live_in(entry), liveness.live_out(entry),
       LiveParts{.value = v, .parts = {}}, liveness.pressure(first), liveness.max_pressure(all),
       IdRange<Id<BlockKind>>{});
  const auto track = [&](auto tracker) {
    tracker.reset({first, {1}});
    const TrackerStep step = tracker.peek(first);
    tracker.place(first);
    keep(step.at, step.live, tracker.pressure(), tracker.max_pressure(), tracker.live_parts(v));
  };
  track(UpwardTracker{liveness});
  track(DownwardTracker{liveness});

  const Budget tight{.total_vgprs = TotalVgprs{2}};
  const Demand d = demand(gfx900, tight, liveness, all);
  const Peak top = peak(gfx900, liveness, limiting_kind(gfx900, d), all);
  const PeakValue& live = top.values[0];
  const Place place = place_of(liveness, first);
  keep(d.sgprs, d.vgprs, d.agprs, d.total_vgprs, d.excess, d.usage, d.waves, top.kind, top.count, top.place,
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
  keep(result.cost, result.before, result.after, result.reached, result.obstacle, rewrite.function, rewrite.origins,
       rewrite.moves, max_frequency, Move{.value = v, .copy = v, .defs = {}, .before = first, .cost = 0},
       Origin{.instruction = first, .position = first, .is_copy = false});

  const WaveProfile profile{.source = *make_control_flow(2, flow.edges()), .entry_waves = 1, .waves = {1U, 1U}};
  const ProfiledFrequencies measured = *apply_profile(profile, flow, std::vector<Maybe<BlockId>>(2), frequencies);
  const Rejection rejection = measured.rejections[0];
  const SpillPlacement placement = *place_spills(flow, measured.frequencies, std::vector<std::vector<Location>>(2));
  const BlockLocations ends = placement.blocks[0];
  keep(measured.profiled, measured.accepted, measured.changed, rejection.source, rejection.reason, placement.cost,
       ends.entry, ends.exit);
  CHECK(nlohmann::json{d, measured, placement}.size() == 3);
}
