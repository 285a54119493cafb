// The registers that the compiler lets a kernel use.
#pragma once

#include <array>
#include <cstdint>
#include <regbudget/base/maybe.hpp>
#include <regbudget/rules/attributes.hpp>
#include <regbudget/rules/notes.hpp>
#include <regbudget/rules/occupancy.hpp>
#include <string_view>

namespace regbudget {

/// What set the vector budget.
enum class Cap : std::uint8_t {
  addressable,   ///< Nothing: the kernel has all that a wave can address.
  workgroup,     ///< The largest workgroup must fit on one CU or WGP.
  lds,           ///< The registers are those of the waves that LDS allows.
  waves_per_eu,  ///< The minimum of waves that was asked for.
  num_vgpr,      ///< amdgpu-num-vgpr
};

/// The enumerator's name, which is also its spelling in JSON.
constexpr std::string_view name(Cap cap) {
  constexpr std::array<std::string_view, 5> names{"addressable", "workgroup", "lds", "waves_per_eu", "num_vgpr"};
  return names[static_cast<std::uint8_t>(cap)];
}

/// The registers that the allocator may use before it spills.
struct Budget {
  /// Without the special SGPRs.
  Sgprs sgprs{};
  /// The footprint of both vector banks.
  TotalVgprs total_vgprs{};
  /// How the allocator divides `total_vgprs` between the banks.
  Vgprs vgprs{};
  /// The AGPRs' share of `total_vgprs`.
  Agprs agprs{};
  /// The waves that the compiler aims for. The registers are those of the minimum.
  Range<Waves> waves_per_eu{};
  /// The workgroup sizes that it assumes.
  Range<Threads> workgroup = any_workgroup;
  /// The static LDS that it assumes.
  Bytes lds{};
  /// What sets `total_vgprs`.
  Cap capped_by = Cap::addressable;
  /// The attributes that were dropped or adjusted.
  Notes notes{};
  /// True if the banks may share `total_vgprs` in any way, as they may when the aim is a number of waves.
  bool free_split = false;

  friend constexpr bool operator==(const Budget&, const Budget&) = default;
};

/// `target` with the dynamic VGPRs that `attributes` ask for, if it has them. Hold pressures against this one.
constexpr Target with_attributes(const Target& target, const Attributes& attributes) {
  Mode mode = target.mode();
  mode.dynamic_vgpr_block = attributes.dynamic_vgpr_block.value_or(0);
  return detail::is_dynamic_vgpr_block(target.gpu(), mode.dynamic_vgpr_block) ? *make_target(target.gpu(), mode)
                                                                              : target;
}

namespace detail {

// The hardware preloads up to 16 user and 6 system SGPRs.
inline constexpr Sgprs preloaded_sgprs{22};

constexpr void choose_waves(const Target& target, const Attributes& attributes, Budget& budget) {
  if (attributes.workgroup && is_workgroup_range(*attributes.workgroup)) {
    budget.workgroup = *attributes.workgroup;
  } else if (attributes.workgroup) {
    budget.notes.insert({Attribute::workgroup, true, Reason::illegal_range});
  }
  const WorkgroupSlots& unit = pools(target).workgroups;
  const Waves needed{unit.per_simd_up(unit.waves_of(budget.workgroup.max.value()))};
  budget.lds = attributes.lds.value_or(Bytes{});
  const Waves possible = waves_by_workgroup(target, budget.lds, budget.workgroup).max;
  budget.waves_per_eu = {lesser(needed, possible), possible};
  budget.capped_by = possible < needed ? Cap::lds : Cap::workgroup;
  if (!attributes.waves_per_eu) return;

  const Waves low = attributes.waves_per_eu->min;
  const Waves high = attributes.waves_per_eu->max.value_or(target.max_waves());
  if (low == Waves{} || low > high || high > target.max_waves()) {
    budget.notes.insert({Attribute::waves_per_eu, true, Reason::illegal_range});
  } else if (low < budget.waves_per_eu.min) {
    budget.notes.insert({Attribute::waves_per_eu, true, Reason::below_workgroup_waves});
  } else if (low > possible) {
    budget.notes.insert({Attribute::waves_per_eu, true, Reason::above_workgroup_waves});
  } else {
    if (low > budget.waves_per_eu.min) budget.capped_by = Cap::waves_per_eu;
    if (attributes.waves_per_eu->max && high > possible) {
      budget.notes.insert({Attribute::waves_per_eu, false, Reason::above_workgroup_waves});
    }
    budget.waves_per_eu = {low, lesser(high, possible)};
  }
}

// The smallest footprint that allows no more than `waves`.
constexpr TotalVgprs least_vgprs(const Target& target, Waves waves) {
  const RegisterFile& file = pools(target).vgprs;
  if (file.share(waves.value()) == file.share(target.max_waves().value())) return {};
  const u32 reachable = greater(waves, waves_by_vgprs(target, target.addressable_vgprs())).value();
  const u32 below = lesser(saturating_sub(file.share(reachable), file.granule()), file.share(reachable + 1));
  return lesser(TotalVgprs{below + 1}, target.addressable_vgprs());
}

constexpr void choose_total_vgprs(const Target& target, const Attributes& attributes, Budget& budget) {
  const TotalVgprs most = limits(target, budget.waves_per_eu.min).total_vgprs;
  budget.total_vgprs = most;
  if (most == target.addressable_vgprs()) budget.capped_by = Cap::addressable;
  if (!attributes.num_vgpr || attributes.num_vgpr->value() == most.value()) return;

  const TotalVgprs asked =
      TotalVgprs{attributes.num_vgpr->value()} * (target.gpu().agpr_file == AgprFile::shared ? 2 : 1);
  budget.total_vgprs = within(asked, least_vgprs(target, budget.waves_per_eu.max), most);
  if (budget.total_vgprs < most) budget.capped_by = Cap::num_vgpr;
  if (asked > most) budget.notes.insert({Attribute::num_vgpr, true, Reason::above_budget});
  if (asked < budget.total_vgprs) budget.notes.insert({Attribute::num_vgpr, false, Reason::below_max_waves});
}

constexpr Maybe<Reason> num_sgpr_objection(const Target& target, Sgprs asked, Sgprs allowance, Waves most_waves) {
  if (asked <= target.gpu().reserved_sgprs) return Reason::too_few_sgprs;
  if (target.gpu().has_fixed_sgprs) return Reason::unsupported;
  asked = greater(asked, preloaded_sgprs);
  if (asked > allowance) return Reason::above_budget;
  const RegisterFile& file = pools(target).sgprs;
  const bool allows_more_waves = file.size() != 0 && most_waves < target.max_waves() &&
                                 asked.value() <= file.share(most_waves.value() + 1) &&
                                 asked < target.addressable_sgprs();
  if (allows_more_waves) return Reason::below_max_waves;
  return {};
}

constexpr void choose_sgprs(const Target& target, const Attributes& attributes, Budget& budget) {
  const Gpu& gpu = target.gpu();
  Sgprs allowance = gpu.allocatable_sgprs;
  if (!gpu.has_fixed_sgprs)
    allowance = lesser(allowance, Sgprs{pools(target).sgprs.share(budget.waves_per_eu.min.value())});
  if (const Maybe<Sgprs> asked = attributes.num_sgpr) {
    if (const auto objection = num_sgpr_objection(target, *asked, allowance, budget.waves_per_eu.max)) {
      budget.notes.insert({Attribute::num_sgpr, true, *objection});
    } else {
      allowance = greater(*asked, preloaded_sgprs);
      if (allowance != *asked) budget.notes.insert({Attribute::num_sgpr, false, Reason::too_few_sgprs});
    }
  }
  budget.sgprs = lesser(allowance - gpu.reserved_sgprs, limits(target, budget.waves_per_eu.min).sgprs);
}

constexpr void split_banks(const Target& target, const Attributes& attributes, Budget& budget) {
  const u32 total = budget.total_vgprs.value();
  if (target.gpu().agpr_file != AgprFile::shared) {
    budget.vgprs = Vgprs{total};
    budget.agprs = Agprs{target.gpu().agpr_file == AgprFile::separate ? total : 0};
    // Clang marks every kernel that needs no AGPRs with "0", which is true on any GPU.
    if (attributes.agpr_alloc && *attributes.agpr_alloc != Request<Agprs>{}) {
      budget.notes.insert({Attribute::agpr_alloc, true, Reason::unsupported});
    }
    return;
  }
  const u32 bank = target.gpu().bank_vgprs.value();
  u32 low = total / 2;
  u32 high = total / 2;
  if (const auto& asked = attributes.agpr_alloc) {
    low = lesser(saturate(round_up(asked->min.value(), accum_alignment)), bank);
    high = asked->max.value_or(Agprs{u32_max}).value();
    if (asked->min.value() > lesser(total, bank))
      budget.notes.insert({Attribute::agpr_alloc, false, Reason::above_budget});
    if (low != asked->min.value() || high < low)
      budget.notes.insert({Attribute::agpr_alloc, false, Reason::rounded_up});
  }
  high = lesser(greater(high, low), total);
  low = lesser(low, high);
  budget.vgprs = Vgprs{lesser(total - low, bank)};
  budget.agprs = Agprs{lesser(total - budget.vgprs.value(), high)};
}

constexpr void choose_registers(const Target& target, const Attributes& attributes, Budget& budget) {
  choose_total_vgprs(target, attributes, budget);
  choose_sgprs(target, attributes, budget);
  split_banks(target, attributes, budget);
}

}  // namespace detail

/// A kernel's budget from its attributes, with a note on each that the compiler drops or adjusts.
constexpr Budget budget(const Target& target, const Attributes& attributes = {}) {
  const Target actual = with_attributes(target, attributes);
  Budget result;
  const std::uint32_t block = attributes.dynamic_vgpr_block.value_or(0);
  if (block != 0 && block != actual.mode().dynamic_vgpr_block) {
    result.notes.insert({Attribute::dynamic_vgpr_block, true, Reason::unsupported});
  }
  detail::choose_waves(actual, attributes, result);
  detail::choose_registers(actual, attributes, result);
  return result;
}

/// The budget that keeps `waves` by registers, with the special SGPRs taken off.
constexpr Budget budget(const Target& target, Waves waves) {
  Budget result;
  result.waves_per_eu = {Waves{detail::legal_waves(target, waves)}, target.max_waves()};
  result.capped_by = Cap::waves_per_eu;
  result.free_split = true;
  detail::choose_registers(target, {}, result);
  return result;
}

/// The budget that keeps `waves` in a kernel whose own budget is `own`: its sizes, LDS and most waves still hold, and
/// no count is above its own. If the kernel must keep that many waves anyway, this is `own`.
constexpr Budget budget(const Target& target, Waves waves, const Budget& own) {
  if (waves <= own.waves_per_eu.min) return own;
  Budget result = budget(target, waves);
  result.sgprs = detail::lesser(result.sgprs, own.sgprs);
  if (own.total_vgprs < result.total_vgprs) {
    result.total_vgprs = own.total_vgprs;
    result.vgprs = own.vgprs;
    result.agprs = own.agprs;
    result.capped_by = own.capped_by;
    result.free_split = own.free_split;
  } else if (target.gpu().agpr_file == AgprFile::shared) {
    // What one bank may not have goes to the other.
    const detail::u32 total = result.total_vgprs.value();
    result.vgprs = detail::lesser(own.vgprs, Vgprs{total - detail::lesser(result.agprs, own.agprs).value()});
    result.agprs = detail::lesser(own.agprs, Agprs{total - result.vgprs.value()});
  }
  result.workgroup = own.workgroup;
  result.lds = own.lds;
  result.waves_per_eu.max = own.waves_per_eu.max;
  return result;
}

/// The budget under the largest launch bound that gives more vector registers than `attributes` do, or nothing if no
/// bound does. Its `workgroup.max` is that bound.
constexpr Maybe<Budget> next_launch_bound(const Target& target, Attributes attributes) {
  const Budget now = budget(target, attributes);
  const detail::u32 step = target.wave_size() * target.simds();
  for (detail::u32 size = detail::round_down(now.workgroup.max.value() - 1, step); size > 0; size -= step) {
    attributes.workgroup = Range<Threads>{detail::lesser(now.workgroup.min, Threads{size}), Threads{size}};
    const Budget lifted = budget(target, attributes);
    if (lifted.total_vgprs > now.total_vgprs) return lifted;
  }
  return {};
}

}  // namespace regbudget
