// The core's names that the docs show. A release may add to this file, and must not break what is in it.
#include <regbudget/cards.hpp>
#include <regbudget/json.hpp>
#include <regbudget/what_if.hpp>
#include <regbudget/words.hpp>

#include "support/pin.hpp"
#include "support/test.hpp"

using namespace regbudget;
using support::pin;

static_assert(std::array{REGBUDGET_VERSION_MAJOR, REGBUDGET_VERSION_MINOR, REGBUDGET_VERSION_PATCH} >=
              std::array{1, 0, 0});

TEST_CASE("the enumerators") {
  using E = ErrorCode;
  pin(E::unknown_gpu, E::bad_target_feature, E::bad_gpu_description, E::unsupported_wave_size,
      E::unsupported_dynamic_vgprs, E::unsupported_agprs, E::bad_workgroup, E::bad_waves, E::malformed_attribute,
      E::too_many_registers, E::unknown_block, E::unknown_value, E::bad_value, E::bad_parts, E::bad_operand, E::bad_phi,
      E::too_large, E::bad_frequency, describe(E::wrong_size));
  pin(Reason::illegal_range, Reason::below_workgroup_waves, Reason::above_workgroup_waves, Reason::above_budget,
      Reason::below_max_waves, Reason::too_few_sgprs, Reason::rounded_up, describe(Reason::unsupported));
  pin(Feature::any, Feature::on, Feature::off, resources);
  const auto names = [](auto... values) { return ((std::string{name(values)} + " ") + ...); };
  CHECK(names(AgprFile::none, AgprFile::separate, AgprFile::shared, Rules::llvm23, Rules::llvm22) ==
        "none separate shared llvm23 llvm22 ");
  CHECK(names(Resource::vgprs, Resource::sgprs, Resource::lds, Resource::workgroup, Resource::slots) ==
        "vgprs sgprs lds workgroup slots ");
  CHECK(names(Cap::addressable, Cap::workgroup, Cap::lds, Cap::waves_per_eu, Cap::num_vgpr) ==
        "addressable workgroup lds waves_per_eu num_vgpr ");
  CHECK(names(RegisterKind::sgpr, RegisterKind::vgpr, RegisterKind::agpr, RegisterKind::avgpr) ==
        "sgpr vgpr agpr avgpr ");
  for (const Attribute attribute : {Attribute::workgroup, Attribute::waves_per_eu, Attribute::lds, Attribute::num_vgpr,
                                    Attribute::num_sgpr, Attribute::agpr_alloc, Attribute::dynamic_vgpr_block}) {
    CHECK(find_attribute(name(attribute)) == attribute);
  }
}

TEST_CASE("targets and vocabulary") {
  const Gpu& g = gpus[0];
  pin(g.name, g.elf_machine, g.max_waves, g.has_wave32, g.has_wave64, g.has_wgp, g.vgpr_file, g.vgpr_granule,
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
  pin(t.gpu(), t.mode(), t.name(), t.wave_size(), t.max_waves(), t.wgp_mode(), t.simds(), t.barriers(), t.lds_bytes(),
      t.vgpr_file(), t.vgpr_granule(), t.addressable_vgprs(), t.addressable_sgprs(), gfx900, gfx908, gfx90a, gfx942);
  const Error error = find_target("x", mode).error();
  pin(error.code, error.subject, error.block, error.instruction, static_cast<bool>(made));
  Vgprs count{1};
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
  pin(o.total_vgprs, o.by_vgprs, o.by_sgprs, o.by_workgroup, o.waves, most.total_vgprs, most.sgprs, room.total_vgprs,
      room.sgprs, room.lds, step.waves, step.total_vgprs, step.sgprs, step.lds, resident.workgroups, resident.waves,
      resident.limited_by, set.empty(), set.contains(Resource::lds), next_workgroup(gfx942, usage),
      best_workgroup(gfx942, usage), max_lds(gfx942, Workgroups{1}), waves_by_vgprs(gfx942, TotalVgprs{}),
      waves_by_sgprs(gfx942, Sgprs{}), waves_by_workgroup(gfx942, Bytes{}, exactly(Threads{1})), accum_offset(Vgprs{}),
      total_vgprs(gfx942, Vgprs{}, Agprs{}), with_total_vgprs(gfx942, usage, TotalVgprs{}), validate(gfx942, usage),
      validate(gfx942, Waves{}), with_special_sgprs(gfx942, Sgprs{}, SpecialSgprs{.vcc = true, .flat_scratch = true}));
  const DescriptorFields fields = *encode_descriptor(gfx942, usage);
  const Allocation allocation = decode_descriptor(gfx942, fields);
  const Nops padding = nops(gfx942, WaitStates{1}, WaitStates{2});
  pin(fields.vgpr_field, fields.sgpr_field, fields.accum_field, allocation.total_vgprs, allocation.sgprs,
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
  pin(set_attribute(attributes, "", ""), b.sgprs, b.total_vgprs, b.vgprs, b.agprs, b.waves_per_eu, b.workgroup, b.lds,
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
  pin(arch_vgprs(p), total_vgprs(gfx942, p), validate(gfx942, p), e.sgprs, e.spill_vgprs, e.vgprs, e.agprs,
      e.total_vgprs, e.fits(), e.vectors_fit(), e.saving_helps(RegisterKind::sgpr), less(gfx942, b, p, p, no_wave_cap),
      key < rank(gfx942, b, p), lanes.sgprs(), lanes.vgprs(), lanes.free_lanes(), slot.vgpr, slot.lane,
      spill_vgprs(gfx942, Sgprs{}));
  CHECK(nlohmann::json{b, p, e}.size() == 3);
}

TEST_CASE("cards, launches, advice and forecasts") {
  using A = AdviceCode;
  pin(A::cannot_launch, A::above_launch_bound, A::bank_exceeded, A::attribute_ignored, A::attribute_adjusted,
      A::waves_missed, A::waves_met, A::padded, A::next_wave, A::free_registers, A::no_next_wave, A::next_workgroup,
      A::better_workgroup, A::printed_for_best_size, A::dynamic_lds_unseen, A::trap_handler_sgprs, A::lds_granule,
      A::hardware_has_more, A::whole_workgroups, A::capped, A::launch_bound, A::force_waves, A::hardware_has_less,
      A::small_grid, A::partial_round, A::grid_unanswered, A::fits, A::spills_to_lanes, A::copies_between_banks,
      A::spills_to_memory, A::tight, A::lower_bound, A::metadata_disagrees, A::largest_launch, A::spilled,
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
  const FullestSimd fullest = what_if(target, launch).fullest_simd();
  pin(fullest.limited_by, wave_share(target, launch.usage, fullest.waves), begins_name("MI", card));
  // Braces alone still mean a Usage.
  CHECK(validate(gfx900, {.workgroup = exactly(Threads{0})})->code == ErrorCode::bad_workgroup);
}
