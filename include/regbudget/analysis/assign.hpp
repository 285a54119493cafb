// Gives each value of a function its registers, as few as a search can find. docs/reference/analysis.md explains it.
#pragma once

#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/detail/assign/search.hpp>
#include <regbudget/analysis/detail/assign/validate.hpp>
#include <regbudget/analysis/detail/assign/value_bundles.hpp>
#include <span>

namespace regbudget {

/// What a host may choose about `assign`.
struct AssignOptions {
  /// The registers that the host keeps for itself.
  std::span<const Reserved> reserved{};
  /// The search stops once it has these waves, and otherwise at the lower bound.
  Maybe<Waves> aim{};
  /// About how many first fits the search may cost, for the SGPRs and again for the vector registers.
  std::uint32_t effort = 150;
  /// A copy or a slice may share the registers of a source that lives on. LLVM's allocator would refuse that.
  bool shares_copies = true;
};

namespace detail {

// Assigns one register file.
class FileAssigner {
 public:
  FileAssigner(const Target& target, const Budget& budget, const Liveness& liveness, File file)
      : target_(&target), liveness_(&liveness), banks_(target, budget, file) {}

  // Stops at a footprint of `enough`. Returns a value that no assignment can hold, if there is one.
  Maybe<ValueId> run(const AssignOptions& options, u32 enough) {
    for (const bool is_last_try : {false, true}) {
      // Coalescing with a fixed value may have caused the interference, so give such ties a copy instead.
      ValueBundles values{*target_, *liveness_, banks_.file, /*spreads_fixed=*/!is_last_try};
      const Maybe<ValueId> lost = values.overwritten ? values.overwritten : search(values, options, enough);
      if (lost && is_last_try) return lost;
      if (lost) continue;
      if (options.shares_copies && values.coalesce_copies()) prefer_coalesced(values, options, enough);
      break;
    }
    return {};
  }

  [[nodiscard]] bool fits() const { return banks_.holds(map_); }
  [[nodiscard]] ByBank used() const { return map_.used; }

  // `on_top` gets the values that must move for the footprint to fit the budget or, if it does, to fall by one.
  void fill(Assignment& result) const {
    const u32 goal = fits() ? saturating_sub(banks_.cost(map_.used), 1U) : banks_.allowed;
    for (const ValueId id : liveness_->function().values()) {
      const Maybe<BundleRegister>& own = live_.of_value[id.index];
      if (!own) continue;
      const PhysReg reg = map_.regs[own->bundle.index];
      result.registers[id.index] = {banks_.kind(reg.bank), reg.first + own->offset};
      if (banks_.is_above(goal, map_, live_.bundles[own->bundle.index], reg) &&
          (!fits() || (result.fits && banks_.file == File::vector)))
        result.on_top.push_back(id);
    }
  }

  u32 least = 0;

 private:
  // Returns a fixed value that another is in the way of, if there is one.
  Maybe<ValueId> search(const ValueBundles& values, const AssignOptions& options, u32 enough) {
    live_ = values.live;
    const Problem problem{live_.bundles, live_.segments, values.hints(), point_count(liveness_->function()),
                          banks_.count()};
    FirstFit first_fit{problem, banks_, options.reserved};
    if (const std::vector<BundleId> clashes = first_fit.clashes(); !clashes.empty()) {
      ValueId id;
      while (live_.of_value[id.index] != BundleRegister{clashes.front()}) ++id.index;
      return id;
    }
    least = first_fit.least;
    map_ = Search{problem, banks_, first_fit}.run(lesser(enough, banks_.allowed), options.effort);
    copy_weight_ = first_fit.missed_hints(map_);
    return {};
  }

  // A copy in a loop costs more than any register that loses no wave, and another copy less than one register.
  void prefer_coalesced(const ValueBundles& values, const AssignOptions& options, u32 enough) {
    FileAssigner other = *this;
    if (other.search(values, options, enough)) return;
    const auto rating = [&](const FileAssigner& one) {
      const u32 footprint = banks_.cost(one.map_.used);
      return std::tuple{!one.fits(), banks_.same_waves_up_to(footprint), one.copy_weight_ / in_a_loop, footprint,
                        one.copy_weight_};
    };
    other.least = least = lesser(least, other.least);
    if (rating(other) < rating(*this)) *this = std::move(other);
  }

  const Target* target_;
  const Liveness* liveness_;
  Banks banks_;
  LiveBundles live_;
  RegMap map_;
  u64 copy_weight_ = 0;
};

}  // namespace detail

/// The copies that `registers`, one for each value of `function`, leave to be made.
inline std::vector<RemainingCopy> remaining_copies(const Function& function, std::span<const Register> registers) {
  if (registers.size() != function.values().size()) detail::fail("each value needs a register");
  std::vector<RemainingCopy> copies;
  detail::each_move(function, [&](InstructionId id, std::uint32_t number, const Operand& input, const Operand& result) {
    if (!detail::coincide(registers, input, result)) copies.push_back({id, number});
  });
  return copies;
}

namespace detail {

// The two analyses are of `function`, on the edges that its SGPRs and its vector values flow along.
inline Result<Assignment> assign_files(const Target& target, const Budget& budget, const Function& function,
                                       const Liveness& of_wave, const Liveness& of_thread, const AssignOptions& options,
                                       Maybe<u32> scalar_effort = {}) {
  if (const Maybe<Error> error = check_values(target, function)) return *error;
  const Budget aimed = options.aim ? regbudget::budget(target, *options.aim) : Budget{};
  FileAssigner scalars{target, budget, of_wave, File::scalar};
  FileAssigner vectors{target, budget, of_thread, File::vector};
  Maybe<ValueId> lost = scalars.run(
      {options.reserved, {}, scalar_effort.value_or(options.effort), options.shares_copies}, aimed.sgprs.value());
  if (!lost) lost = vectors.run(options, aimed.total_vgprs.value());
  if (lost) return Error{.code = ErrorCode::unassignable, .subject = "value", .value = lost->index};

  Assignment result{.registers = std::vector<Register>(function.values().size()),
                    .fits = scalars.fits() && vectors.fits(),
                    .sgprs = Sgprs{scalars.used()[0]}};
  scalars.fill(result);
  vectors.fill(result);
  std::sort(result.on_top.begin(), result.on_top.end());
  result.copies = remaining_copies(function, result.registers);
  result.usage = usage_of(target, budget, result.sgprs, vectors.used());
  result.total_vgprs = total_vgprs(target, result.usage.vgprs, result.usage.agprs);
  result.least = TotalVgprs{vectors.least};
  result.waves = lesser(occupancy(target, result.usage).waves.max, budget.waves_per_eu.max);
  return result;
}

}  // namespace detail

/// Assigns the SGPRs and both vector banks. The result is the same on every run and platform. "Does not fit" is an
/// answer. It fails only for what no budget would help: AGPRs that the GPU lacks, fixed values or a tie that cannot be,
/// or a rule that only `allocate` keeps.
inline Result<Assignment> assign(const Target& target, const Budget& budget, const Liveness& liveness,
                                 const AssignOptions& options = {}) {
  if (const Maybe<Error> error = detail::rule_for_allocate(liveness.function())) return *error;
  return detail::assign_files(target, budget, liveness.function(), liveness, liveness, options);
}

}  // namespace regbudget
