// Opt-in English for advice. Like snprintf, each function writes what fits into the caller's buffer, ends it with a
// zero, and returns the length of the whole text. The words may change between releases; the codes do not.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <regbudget/advice/advice_list.hpp>
#include <regbudget/advice/role.hpp>
#include <regbudget/detail/sentence.hpp>
#include <span>
#include <string_view>

namespace regbudget {

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(AdviceCode code) {
  using enum AdviceCode;
  switch (code) {
    case cannot_launch: return "cannot_launch";
    case above_launch_bound: return "above_launch_bound";
    case bank_exceeded: return "bank_exceeded";
    case attribute_ignored: return "attribute_ignored";
    case attribute_adjusted: return "attribute_adjusted";
    case waves_missed: return "waves_missed";
    case waves_met: return "waves_met";
    case padded: return "padded";
    case next_wave: return "next_wave";
    case free_registers: return "free_registers";
    case no_next_wave: return "no_next_wave";
    case next_workgroup: return "next_workgroup";
    case better_workgroup: return "better_workgroup";
    case printed_for_best_size: return "printed_for_best_size";
    case dynamic_lds_unseen: return "dynamic_lds_unseen";
    case trap_handler_sgprs: return "trap_handler_sgprs";
    case lds_granule: return "lds_granule";
    case hardware_has_more: return "hardware_has_more";
    case whole_workgroups: return "whole_workgroups";
    case capped: return "capped";
    case launch_bound: return "launch_bound";
    case force_waves: return "force_waves";
    case hardware_has_less: return "hardware_has_less";
    case small_grid: return "small_grid";
    case partial_round: return "partial_round";
    case grid_unanswered: return "grid_unanswered";
    case fits: return "fits";
    case spills_to_lanes: return "spills_to_lanes";
    case copies_between_banks: return "copies_between_banks";
    case spills_to_memory: return "spills_to_memory";
    case tight: return "tight";
    case lower_bound: return "lower_bound";
    case metadata_disagrees: return "metadata_disagrees";
    case largest_launch: return "largest_launch";
    case expected_allocation: return "expected_allocation";
    case spilled: return "spilled";
    case allocation_costs: return "allocation_costs";
    case to_launch: return "to_launch";
    case more_registers: return "more_registers";
    case budget_assumed: return "budget_assumed";
    case expected_overrun: return "expected_overrun";
    case set_by_callee: return "set_by_callee";
    case indirect_call: return "indirect_call";
    case saves_for_caller: return "saves_for_caller";
    case private_memory: return "private_memory";
    case beyond_allocation: return "beyond_allocation";
    case overdeclared: return "overdeclared";
    case lds_limits: return "lds_limits";
    case spills_unknown: return "spills_unknown";
    case lds_unknown: return "lds_unknown";
    case dynamic_lds_unknown: return "dynamic_lds_unknown";
    case stack_needed: return "stack_needed";
  }
  return "unknown";
}

/// Calls `visit` with the JSON key and the value of each figure that `advice` has. A value is a `std::uint32_t`, a
/// `std::string_view` or a `ResourceSet`.
template <class Visit>
constexpr void each_figure(const Advice& advice, Visit visit) {
  const auto count = [&](std::string_view key, const auto& figure) {
    if (figure) visit(key, figure->value());
  };
  if (!advice.resources.empty()) visit("resources", advice.resources);
  count("waves", advice.waves);
  count("wanted", advice.wanted);
  count("threads", advice.threads);
  count("total_vgprs", advice.total_vgprs);
  count("sgprs", advice.sgprs);
  count("lds", advice.lds);
  count("spare", advice.spare);
  count("grid", advice.grid);
  count("workgroups", advice.workgroups);
  count("live", advice.live);
  count("spills", advice.spills);
  count("accum_offset", advice.accum_offset);
  count("bytes", advice.bytes);
  if (const auto& saved = advice.saving) {
    if (saved->total_vgprs != TotalVgprs{}) visit("fewer_vgprs", saved->total_vgprs.value());
    if (saved->sgprs != Sgprs{}) visit("fewer_sgprs", saved->sgprs.value());
    if (saved->lds != Bytes{}) visit("fewer_lds", saved->lds.value());
  }
  if (advice.note) {
    visit("attribute", name(advice.note->attribute));
    visit("reason", describe(advice.note->reason));
  }
  if (advice.cap) visit("capped_by", name(*advice.cap));
}

namespace detail {

constexpr std::string_view unit_word(const Target& target) { return target.wgp_mode() ? "WGP" : "CU"; }

constexpr void say_resources(Sentence& out, ResourceSet set) {
  constexpr std::array<std::string_view, resources.size()> words{"VGPRs", "SGPRs", "LDS", "workgroup size",
                                                                 "wave slots"};
  u32 count = 0;
  for (const Resource resource : resources) count += set.contains(resource) ? 1U : 0U;
  for (const Resource resource : resources) {
    if (set.contains(resource)) out.list(count, words[static_cast<u8>(resource)]);
  }
}

constexpr u32 limit_count(const Advice& advice) {
  return (advice.total_vgprs ? 1U : 0U) + (advice.sgprs ? 1U : 0U) + (advice.lds ? 1U : 0U);
}

constexpr Sentence& say_limits(Sentence& out, const Target& target, const Advice& advice) {
  std::string_view vectors = " VGPRs (";
  if (advice.with_agprs)
    vectors = target.gpu().agpr_file == AgprFile::shared ? " VGPRs and AGPRs together (" : " in each vector bank (";
  const u32 count = limit_count(advice);
  const Saving saved = advice.saving.value_or({});
  out.say(", use at most ");
  if (advice.total_vgprs) out.list(count, *advice.total_vgprs, vectors, saved.total_vgprs, " fewer)");
  if (advice.sgprs) out.list(count, *advice.sgprs, " SGPRs (", saved.sgprs, " fewer)");
  if (advice.lds) out.list(count, *advice.lds, " bytes of LDS (", saved.lds, " fewer)");
  return out;
}

constexpr void say_saving(Sentence& out, const Advice& advice) {
  const u32 count = limit_count(advice);
  const Saving saved = advice.saving.value_or({});
  if (advice.total_vgprs) out.list(count, counted(saved.total_vgprs, "VGPR"));
  if (advice.sgprs) out.list(count, counted(saved.sgprs, "SGPR"));
  if (advice.lds) out.list(count, counted(saved.lds, "byte"), " of LDS");
}

constexpr Sentence& say_request(Sentence& out, const Advice& advice) {
  const Waves waves = advice.waves.value_or({});
  return advice.dialect == Dialect::triton ? out.say("waves_per_eu=", waves)
                                           : out.say("amdgpu_waves_per_eu(", waves, ")");
}

constexpr Sentence& say_forcing(Sentence& out, const Advice& advice) {
  say_request(out, advice).say(" would force that, at a price that is unknown until ");
  out.say(advice.dialect == Dialect::triton ? "regbudget.triton.tune" : "'regbudget tune'", " tries it: ");
  if (!advice.total_vgprs) return out.say("SGPRs may spill to the lanes of VGPRs");
  if (!advice.live) return out.say("it may cost nothing, or many spills to memory");
  if (*advice.live <= *advice.total_vgprs)
    return out.say("what is live, ", *advice.live, " at most, is within the step, so it may cost nothing");
  return out.say("what is live, ", *advice.live, " at most, is ", *advice.live - *advice.total_vgprs,
                 " above the step, so the compiler must reorder or spill");
}

constexpr Sentence& say_more_registers(Sentence& out, const Target& target, const Advice& advice) {
  const Counted waves = counted(advice.waves.value_or({}), "wave");
  if (advice.dialect == Dialect::none) {
    out.say("With only ", waves);
  } else if (!advice.threads) {
    say_request(out.say("With "), advice).say(", for only ", waves, ",");
  } else if (advice.dialect == Dialect::triton) {
    out.say("With num_warps=", *advice.threads / target.wave_size(), ", and no request for more than ", waves, ",");
  } else {
    out.say("With __launch_bounds__(", *advice.threads, "), and no request for more than ", waves, ",");
  }
  return out.say(" it can use ", advice.total_vgprs.value_or({}), " VGPRs, which may end the spills");
}

constexpr Sentence& say_spilled(Sentence& out, const Target& target, const Advice& advice) {
  advice.spills ? out.say("It spills ", counted(*advice.spills, "VGPR"), ". ") : out.say("It spills to memory. ");
  if (advice.total_vgprs) return say_more_registers(out, target, advice);
  return out.say("To end that, fewer values must be live at once");
}

constexpr Sentence& say_set_by_callee(Sentence& out, const Advice& advice) {
  out.say("It pays for ", counted(advice.total_vgprs.value_or({}), "VGPR"), " because of another function");
  if (advice.live) out.say(", in which at most ", *advice.live, " are live");
  return out.say(". Only a change to that function, or inlining it, lowers the count");
}

constexpr Sentence& say_beyond(Sentence& out, const Advice& advice) {
  const Saving over = advice.saving.value_or({});
  out.say("It is broken: its code uses ");
  if (advice.sgprs)
    return out.say(*advice.sgprs + over.sgprs, " SGPRs, and its descriptor gives it only ", *advice.sgprs);
  if (advice.accum_offset) {
    return out.say(advice.accum_offset->value() + over.total_vgprs.value(),
                   " ArchVGPRs, and its descriptor's accum_offset puts the AGPRs at ", *advice.accum_offset);
  }
  const TotalVgprs given = advice.total_vgprs.value_or({});
  return out.say(given + over.total_vgprs, advice.with_agprs ? " VGPRs with the AGPRs" : " VGPRs",
                 ", and its descriptor gives it only ", given);
}

// `waves` of a CU or WGP, in waves per SIMD if they share out evenly.
constexpr Sentence& say_unit_waves(Sentence& out, const Target& target, Waves waves) {
  if (waves.value() % target.simds() != 0) return out.say(counted(waves, "wave"), " per ", unit_word(target));
  return out.say(Counted{waves.value() / target.simds(), "wave"}, " per SIMD");
}

constexpr Sentence& say_overdeclared(Sentence& out, const Target& target, const Advice& advice) {
  out.say("The descriptor asks for more VGPRs than the code names. Lower it to ", advice.total_vgprs.value_or({}));
  if (advice.accum_offset) out.say(", with an accum_offset of ", *advice.accum_offset);
  const Waves gain{saturating_sub(advice.wanted.value_or({}).value(), advice.waves.value_or({}).value())};
  return say_unit_waves(out.say(", and gain "), target, gain);
}

constexpr void say_role(Sentence& out, const RoleSplit& split, Role role) {
  constexpr std::array<std::string_view, roles.size()> one{"an accumulator", "an address", "a loaded value",
                                                           "a loop invariant", "another value"};
  constexpr std::array<std::string_view, roles.size()> many{"accumulators", "addresses", "loaded values",
                                                            "loop invariants", "other values"};
  split[role] == 1 ? out.say(" is ", one[static_cast<u8>(role)]) : out.say(" are ", many[static_cast<u8>(role)]);
  if (role != Role::address || split.addresses_before_loop == 0) return;
  out.say(" (");
  if (split.addresses_before_loop < split[role]) out.say(split.addresses_before_loop, " of them ");
  out.say("computed before the loop)");
}

// "For 4 waves", with a word on why that is a gain if the compiler prints as many already.
constexpr Sentence& say_goal(Sentence& out, const Advice& advice) {
  const Waves waves = advice.waves.value_or({});
  if (!advice.wanted) return out.say("For ", counted(waves, "wave"));
  return out.say("The hardware holds fewer waves than the ", *advice.wanted, " printed. For ",
                 counted(waves, "resident wave"));
}

// A forecast holds for one order of instructions and one budget.
constexpr Sentence& say_premise(Sentence& out, const Advice& advice) {
  return out.say("In this order of instructions", advice.assumed ? ", and under an assumed budget," : ",");
}

constexpr Sentence& say_cap(Sentence& out, Cap cap, Counted waves, Threads threads) {
  switch (cap) {
    case Cap::addressable: return out.say("That is all that a wave can address");
    case Cap::lds: return out.say("Capped by LDS: it allows ", waves, " per SIMD, which share the registers");
    case Cap::waves_per_eu: return out.say("Capped by amdgpu-waves-per-eu: ", waves, " per SIMD share the registers");
    case Cap::num_vgpr: return out.say("Capped by amdgpu-num-vgpr");
    case Cap::workgroup:
      return out.say("Capped by the workgroup size: ", threads, " threads",
                     threads == any_workgroup.max ? ", the default without launch bounds," : "", " need ", waves,
                     " per SIMD");
  }
  return out;
}

constexpr Sentence& say_advice(Sentence& out, const Target& target, const Advice& advice) {
  const Counted waves = counted(advice.waves.value_or({}), "wave");
  const Counted wanted = counted(advice.wanted.value_or({}), "wave");
  const Threads threads = advice.threads.value_or({});
  const TotalVgprs vgprs = advice.total_vgprs.value_or({});
  const Note note = advice.note.value_or({});
  const Saving saved = advice.saving.value_or({});
  const Counted spare = counted(advice.spare.value_or({}), "vector register");
  const Workgroups grid = advice.grid.value_or({});
  const Counted at_once = counted(advice.workgroups.value_or({}), "workgroup");
  const auto gap = [&](const auto&... why) -> Sentence& {
    return out.say("The printed occupancy would be ", wanted, " per ", unit_word(target), ", but ", why...);
  };
  using enum AdviceCode;
  switch (advice.code) {
    case cannot_launch:
      out.say("It cannot launch: there is no room for the ");
      say_resources(out, advice.resources);
      out.say(" of one workgroup");
      if (advice.threads) out.say(" of ", counted(threads, "thread"));
      return out;
    case above_launch_bound:
      return out.say("It cannot launch with more than its bound of ", counted(threads, "thread"));
    case bank_exceeded:
      return out.say("A wave addresses ", vgprs, " ArchVGPRs. If this count includes AGPRs, give it as the total");
    case attribute_ignored: return out.say("Ignored ", name(note.attribute), ": ", describe(note.reason));
    case attribute_adjusted: return out.say("Adjusted ", name(note.attribute), ": ", describe(note.reason));
    case waves_missed:
      return out.say("This misses the target of amdgpu-waves-per-eu: it asks for ", wanted, " and gets ", waves.count);
    case waves_met: return out.say("This meets the target of ", wanted);
    case padded:
      return out.say("The compiler pads the descriptor to hold the kernel to a maximum of ", waves,
                     ", where its counts allow ", wanted.count);
    case next_wave: return say_limits(say_goal(out, advice), target, advice);
    case to_launch: return say_limits(out.say("To launch"), target, advice);
    case more_registers: return say_more_registers(out, target, advice);
    case budget_assumed:
      return out.say("Its attributes are unknown, so it was given the ", vgprs, " VGPRs of a launch bound of ", threads,
                     ". The real budget may be larger");
    case free_registers:
      say_goal(out, advice).say(", ");
      say_saving(out, advice);
      return out.say(" must go");
    case no_next_wave: return out.say("No saving of registers or LDS makes more waves resident");
    case next_workgroup:
      out.say("For ", Counted{waves.count, "resident wave"}, " per ", unit_word(target));
      return say_limits(out, target, advice);
    case better_workgroup:
      return out.say("Workgroups of ", threads, " threads with the same LDS would keep ", waves, " resident");
    case printed_for_best_size: return gap("the compiler prints the best of the workgroup sizes");
    case dynamic_lds_unseen: return gap("the compiler cannot see dynamic LDS");
    case AdviceCode::trap_handler_sgprs: return gap("this compiler leaves out the trap handler's 16 SGPRs");
    case lds_granule:
      return gap("the hardware hands out ", advice.lds.value_or({}), " bytes of LDS in steps of ",
                 target.gpu().hardware_lds_granule);
    case hardware_has_more: return gap("the compiler assumes less LDS or fewer SGPRs than the hardware has");
    case whole_workgroups: return gap("only whole workgroups are resident");
    case capped: return say_cap(out, advice.cap.value_or({}), waves, threads);
    case launch_bound: return out.say("__launch_bounds__(", threads, ") would give ", vgprs, " VGPRs");
    case force_waves: return say_forcing(out, advice);
    case hardware_has_less: return gap("the hardware has fewer VGPRs than the compiler assumes");
    case small_grid:
      return out.say("The grid is too small to fill the device: it has ", grid, " of the ", at_once,
                     " that fit at once");
    case partial_round:
      return out.say("The last round leaves the device partly idle: it has ", grid, " of the ", at_once,
                     " that fit at once");
    case grid_unanswered:
      return out.say("The rounds of the grid are unknown without a workgroup size, and a card or its CUs");
    case fits: return out.say("It fits without spills, with ", spare, " to spare");
    case spills_to_lanes:
      return out.say("It spills ", counted(saved.sgprs, "SGPR"), " to the lanes of VGPRs, and nothing to memory");
    case copies_between_banks:
      return say_premise(out, advice)
          .say(" one bank is short of ", counted(saved.total_vgprs, "register"),
               ", so values are copied between ArchVGPRs and AGPRs, and some may spill");
    case spills_to_memory:
      return say_premise(out, advice)
          .say(" it would spill to memory: it is ", counted(saved.total_vgprs, "vector register"), " over its budget");
    case tight:
      return out.say("That is tight: the allocator usually needs more than ", spare,
                     " to spare, so it may well spill to memory");
    case metadata_disagrees:
      return out.say("The descriptor asks for ", vgprs,
                     " VGPRs, more than the metadata says, and the hardware reads the descriptor");
    case largest_launch: return out.say("As it is, it can launch with up to ", counted(threads, "thread"));
    case expected_allocation:
      return out.say(counted(advice.live.value_or({}), "VGPR"), " live, about ", vgprs, " allocated, so probably ",
                     waves);
    case expected_overrun:
      return say_premise(out, advice)
          .say(" the live registers fit, but the allocator is likely to need about ", vgprs, ". That is ",
               saved.total_vgprs, " over the budget, so it may spill");
    case beyond_allocation: return say_beyond(out, advice);
    case overdeclared: return say_overdeclared(out, target, advice);
    case lds_limits:
      out.say("LDS, and not registers, limits it: ", advice.lds.value_or({}), " bytes a workgroup leave room for ");
      return say_unit_waves(out, target, advice.waves.value_or({}));
    case spilled: return say_spilled(out, target, advice);
    case allocation_costs:
      return out.say("The live registers would allow ", wanted, ", but the ", vgprs, " allocated give ", waves.count,
                     ". That loss is the allocation's, usually through alignment, and not the algorithm's");
    case set_by_callee: return say_set_by_callee(out, advice);
    case indirect_call:
      return out.say(
          "A call goes through a pointer, so the compiler assumes the worst: the registers of the largest "
          "function that it could reach, and a stack of unknown size. A direct call avoids that");
    case saves_for_caller:
      return out.say(
          "It saves and restores registers for its caller. That is the price of the call and no shortage, "
          "and inlining the function removes it");
    case spills_unknown:
      return out.say("It may spill: it accesses scratch, and only a compiler's assembly tells spills from variables");
    case lds_unknown: return out.say("Its launch adds LDS, so no step is known until you give --dynamic-lds");
    case dynamic_lds_unknown:
      return out.say(
          "It uses LDS and declares none, so its launch adds some. That may leave fewer waves, and a saving of "
          "registers may gain nothing; --dynamic-lds gives the size");
    case stack_needed:
      return out.say("Its stack grows at run time, and the frames in this file call for at least ",
                     advice.bytes.value_or({}), " bytes a thread. In HIP, hipLimitStackSize must be that large");
    case private_memory:
      return out.say(
          "It spills nothing to memory and calls nothing, so its scratch holds private variables. The usual "
          "cause is an array with an index that is not constant: unroll its loops fully, or move it to LDS");
    case lower_bound:
      return out.say("It calls other functions, which may need more, so these figures are a lower bound");
  }
  return out;
}

}  // namespace detail

/// A buffer of this size holds any text of this header.
inline constexpr std::size_t words_buffer_size = 320;

/// The sentence for `advice`, which was given for `target`.
constexpr std::size_t describe(const Target& target, const Advice& advice, std::span<char> buffer) {
  detail::Sentence out{buffer};
  return detail::say_advice(out, target, advice).say(".").finish();
}

/// The sentence for a peak's roles, the largest first. It is empty for a peak without values.
constexpr std::size_t describe(const RoleSplit& split, std::span<char> buffer) {
  detail::Sentence out{buffer};
  std::uint32_t total = split.padding;
  std::uint32_t items = split.padding != 0 ? 1 : 0;
  for (const Role role : roles) {
    total += split[role];
    items += split[role] != 0 ? 1U : 0U;
  }
  if (total == split.padding) return out.finish();
  for (RoleSplit left = split; left[left.largest()] != 0;) {
    const Role role = left.largest();
    out.list(items, split[role]);
    if (left == split) out.say(" of ", total);
    detail::say_role(out, split, role);
    left.registers[static_cast<std::size_t>(role)] = 0;
  }
  if (split.padding != 0) out.list(items, split.padding, split.padding == 1 ? " is" : " are", " padding");
  return out.say(".").finish();
}

/// What usually helps where most vector registers have this role.
constexpr std::string_view usual_remedy(Role role) {
  switch (role) {
    case Role::accumulator: return "For fewer accumulators, give each thread or wave a smaller tile of the result.";
    case Role::address:
      return "For fewer addresses, use one uniform base with 32-bit or constant offsets, in place of a pointer for "
             "each "
             "access.";
    case Role::load: return "For fewer loaded values, unroll or prefetch less, or stage the data in LDS.";
    case Role::invariant:
      return "For fewer loop invariants, load or compute them where they are used, or keep uniform ones in SGPRs.";
    case Role::other: break;
  }
  return "For fewer intermediate values, unroll less, or finish one result before the next is begun.";
}

/// The resources as a phrase, such as "VGPRs and LDS".
constexpr std::size_t describe(ResourceSet set, std::span<char> buffer) {
  detail::Sentence out{buffer};
  detail::say_resources(out, set);
  return out.finish();
}

}  // namespace regbudget
