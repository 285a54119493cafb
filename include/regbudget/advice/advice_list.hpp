// Advice as values: a code and its figures. words.hpp has the sentences.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/rules/budget.hpp>
#include <regbudget/rules/limiters.hpp>
#include <regbudget/rules/resource.hpp>

namespace regbudget {

/// What a piece of advice says. docs/reference/advice.md gives the figures of each. Later releases add codes at the
/// end.
enum class AdviceCode : std::uint8_t {
  cannot_launch,          ///< One workgroup has no room for `resources`.
  above_launch_bound,     ///< The launch is larger than the `threads` that the kernel allows.
  bank_exceeded,          ///< There are more ArchVGPRs than a wave addresses.
  attribute_ignored,      ///< The compiler drops the attribute of `note`.
  attribute_adjusted,     ///< The compiler changes its value.
  waves_missed,           ///< The kernel gets `waves`, and asks for `wanted`.
  waves_met,              ///< It gets the `wanted` waves.
  padded,                 ///< Padding in the descriptor holds it to `waves`, where its counts allow `wanted`.
  next_wave,              ///< These limits make `waves` resident per SIMD.
  free_registers,         ///< This `saving` of pressure gives `waves`.
  no_next_wave,           ///< No saving gains a wave.
  next_workgroup,         ///< These limits make another workgroup resident, for `waves` per CU or WGP.
  better_workgroup,       ///< Workgroups of `threads` keep `waves` resident per CU or WGP.
  printed_for_best_size,  ///< `waves` are resident and not `wanted`, since the printed figure is for another size.
  dynamic_lds_unseen,     ///< The same, since the compiler cannot see dynamic LDS.
  trap_handler_sgprs,     ///< The same, since the compiler leaves out the trap handler's SGPRs.
  lds_granule,            ///< The same, since the hardware hands out LDS in larger steps.
  hardware_has_more,      ///< The same, since the hardware has more LDS or SGPRs than the compiler assumes.
  whole_workgroups,       ///< The same, since the compiler counts parts of workgroups.
  capped,                 ///< The budget is `total_vgprs` because of `cap`.
  launch_bound,           ///< A launch bound of `threads` gives a budget of `total_vgprs`.
  force_waves,            ///< amdgpu-waves-per-eu of `waves` would force the step before, at an unknown price.
  hardware_has_less,      ///< The hardware's vector file is smaller than the compiler assumes.
  small_grid,             ///< The `grid` is less than the `workgroups` that the device holds.
  partial_round,          ///< The last round has only `grid` of those `workgroups`.
  grid_unanswered,        ///< A grid needs the CUs and the workgroup size.
  fits,                   ///< Nothing spills, and `spare` vector registers are left.
  spills_to_lanes,        ///< The SGPRs of `saving` spill to lanes.
  copies_between_banks,   ///< The registers of `saving` do not fit their bank.
  spills_to_memory,       ///< The registers of `saving` do not fit at all.
  tight,                  ///< The `spare` registers are fewer than the allocator usually loses.
  lower_bound,            ///< The function calls others, which may need more.
  metadata_disagrees,   ///< The descriptor asks for `total_vgprs`, which is more than the metadata says and no padding.
  largest_launch,       ///< That size cannot launch, but `threads` can.
  expected_allocation,  ///< Of `live` registers the allocator is likely to make `total_vgprs`, which give `waves`.
  spilled,              ///< Finished code spills. With only `waves`, or a bound of `threads`, it gets `total_vgprs`.
  allocation_costs,     ///< The live registers would allow `wanted`, but the `total_vgprs` allocated give `waves`.
  to_launch,            ///< These limits let it launch.
  more_registers,  ///< Against a forecast of spills: with only `waves`, or a bound of `threads`, it gets `total_vgprs`.
  budget_assumed,  ///< Nothing gave its attributes, so it has the `total_vgprs` of a bound of `threads`.
  expected_overrun,   ///< The `live` registers fit, but the `total_vgprs` expected are over the budget by `saving`.
  set_by_callee,      ///< A function that it calls sets its `total_vgprs`, and has at most `live` live.
  indirect_call,      ///< It calls through a pointer, so the compiler assumes the worst.
  saves_for_caller,   ///< It saves and restores registers of its caller.
  private_memory,     ///< Its scratch holds private variables, and no spills.
  beyond_allocation,  ///< The code names `saving` more than the descriptor's `total_vgprs`, `accum_offset` or `sgprs`.
  overdeclared,       ///< A descriptor of `total_vgprs` is enough, and gives `wanted` per CU or WGP for `waves`.
  lds_limits,         ///< Its `lds`, and no register, holds it to `waves` per CU or WGP.
  spills_unknown,     ///< It accesses scratch, and its file does not show whether those are spills.
  lds_unknown,        ///< Its launch adds LDS, and its file does not show how much.
  dynamic_lds_unknown,  ///< It uses LDS and declares none, so a size that only its launch knows may be the limit.
  stack_needed,         ///< Its stack grows at run time, to at least `bytes` for each thread.
};

/// How a kernel's author asks the compiler for waves or a launch bound.
enum class Dialect : std::uint8_t {
  attributes,  ///< Those of HIP and OpenCL.
  triton,      ///< Triton's options.
  none,        ///< No compiler is known to have made the kernel.
};

/// The enumerator's name.
constexpr std::string_view name(Dialect dialect) {
  if (dialect == Dialect::none) return "none";
  return dialect == Dialect::triton ? "triton" : "attributes";
}

/// A code, and those of the figures that it has.
struct Advice {
  /// What it says. docs/reference/advice.md lists the figures of each code.
  AdviceCode code{};
  /// What keeps a kernel from launching.
  ResourceSet resources{};
  /// Per SIMD, or per CU or WGP, as the code says.
  Maybe<Waves> waves{};
  /// The waves that `waves` are held against.
  Maybe<Waves> wanted{};
  /// A workgroup size or a launch bound.
  Maybe<Threads> threads{};
  /// The most that each resource may use. The SGPRs include the special ones.
  Maybe<TotalVgprs> total_vgprs{};
  /// As `total_vgprs`.
  Maybe<Sgprs> sgprs{};
  /// As `total_vgprs`, with the dynamic LDS.
  Maybe<Bytes> lds{};
  /// What must go to get there.
  Maybe<Saving> saving{};
  /// The attribute that was dropped or adjusted.
  Maybe<Note> note{};
  /// What sets the budget.
  Maybe<Cap> cap{};
  /// True if the kernel has AGPRs, which `total_vgprs` then covers.
  bool with_agprs = false;
  /// The vector registers that are left.
  Maybe<TotalVgprs> spare{};
  /// The workgroups of a round.
  Maybe<Workgroups> grid{};
  /// The workgroups that the device holds.
  Maybe<Workgroups> workgroups{};
  /// The footprint of what is live, where that is known.
  Maybe<TotalVgprs> live{};
  /// The VGPRs that were spilled.
  Maybe<Vgprs> spills{};
  /// How its sentence spells a remedy.
  Dialect dialect = Dialect::attributes;
  /// True if a forecast rests on a budget that was assumed.
  bool assumed = false;
  /// Where a descriptor has the AGPRs start.
  Maybe<Vgprs> accum_offset{};
  /// Of a stack, for each thread.
  Maybe<Bytes> bytes{};

  friend constexpr bool operator==(const Advice&, const Advice&) = default;
};

/// Advice in order, the most useful first.
class AdviceList {
 public:
  ///@{
  /// It is a standard range.
  [[nodiscard]] constexpr const Advice* begin() const { return items_.data(); }
  [[nodiscard]] constexpr const Advice* end() const { return items_.data() + size_; }
  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr bool empty() const { return size_ == 0; }
  ///@}

  /// The first advice with `code`, if there is one.
  [[nodiscard]] constexpr Maybe<Advice> find(AdviceCode code) const {
    for (const Advice& advice : *this) {
      if (advice.code == code) return advice;
    }
    return {};
  }

  /// Adds `advice` at the end.
  constexpr void push_back(const Advice& advice) {
    if (size_ == items_.size()) detail::fail("the list of advice is full");
    items_[size_++] = advice;
  }

  friend constexpr bool operator==(const AdviceList&, const AdviceList&) = default;

 private:
  // The longest list is a budget's: a note for each of 7 attributes, its cap, and up to 15 launch bounds.
  std::array<Advice, 24> items_{};
  std::size_t size_ = 0;
};

namespace detail {

constexpr void add_notes(const Notes& notes, AdviceList& list) {
  for (const Note& note : notes) {
    list.push_back(
        {.code = note.ignored ? AdviceCode::attribute_ignored : AdviceCode::attribute_adjusted, .note = note});
  }
}

}  // namespace detail

/// The attributes that the compiler drops or adjusts, what caps the budget, and each launch bound that lifts it.
constexpr AdviceList advise(const Target& target, Attributes attributes) {
  const Budget allowed = budget(target, attributes);
  AdviceList list;
  detail::add_notes(allowed.notes, list);
  list.push_back({.code = AdviceCode::capped,
                  .waves = allowed.waves_per_eu.min,
                  .threads = allowed.workgroup.max,
                  .total_vgprs = allowed.total_vgprs,
                  .cap = allowed.capped_by});
  while (const Maybe<Budget> lifted = next_launch_bound(target, attributes)) {
    list.push_back(
        {.code = AdviceCode::launch_bound, .threads = lifted->workgroup.max, .total_vgprs = lifted->total_vgprs});
    attributes.workgroup = lifted->workgroup;
  }
  return list;
}

}  // namespace regbudget
