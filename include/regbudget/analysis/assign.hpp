// Gives each value of a function its registers, as few as a search can find. docs/analysis.md explains it.
#pragma once

#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/detail/assign/search.hpp>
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
};

namespace detail {

[[nodiscard]] inline Maybe<Error> check_values(const Target& target, const Function& function) {
  for (const ValueId id : function.values()) {
    const Value& value = function.value(id);
    const auto fault = [&](ErrorCode code) { return Error{.code = code, .subject = "value", .value = id.index}; };
    if (value.kind == RegisterKind::agpr && target.gpu().agpr_file == AgprFile::none)
      return fault(ErrorCode::unsupported_agprs);
    const u32 size =
        value.kind == RegisterKind::sgpr ? target.addressable_sgprs().value() : target.gpu().bank_vgprs.value();
    if (value.fixed && (*value.fixed % alignment(target, value.kind, width_of(value)) != 0 ||
                        u64{*value.fixed} + width_of(value) > size))
      return fault(ErrorCode::bad_fixed_register);
  }
  return {};
}

// Assigns one register file.
class FileAssigner {
 public:
  FileAssigner(const Target& target, const Budget& budget, const Liveness& liveness, File file)
      : target_(&target),
        liveness_(&liveness),
        banks_(target, budget, file),
        problem_(target, liveness, file, banks_.count()) {}

  // Stops at a footprint of `enough`. Returns a value that no assignment can hold, if there is one.
  Maybe<ValueId> run(const AssignOptions& options, u32 enough) {
    for (const bool is_last_try : {false, true}) {
      FirstFit first_fit{problem_, banks_, options.reserved};
      const Maybe<BundleId> clash = first_fit.start();
      if (!clash && !problem_.overwritten) {
        least = first_fit.least;
        map_ = Search{problem_, banks_, first_fit}.run(lesser(enough, banks_.allowed), options.effort);
        used = map_.used;
        return {};
      }
      if (is_last_try) return clash ? value_in(*clash) : problem_.overwritten;
      // Coalescing with a fixed value may have caused the interference, so give such ties a copy instead.
      problem_ = Problem{*target_, *liveness_, banks_.file, banks_.count(), /*spreads_fixed=*/false};
    }
    return {};
  }

  [[nodiscard]] bool fits() const {
    return banks_.cost(used) <= banks_.allowed && map_.spans[0] <= banks_.sizes[0] && map_.spans[1] <= banks_.sizes[1];
  }

  // `on_top` gets the values that must move for the footprint to fit the budget or, if it does, to fall by one.
  void fill(Assignment& result) const {
    const u32 goal = fits() ? saturating_sub(banks_.cost(used), 1U) : banks_.allowed;
    for (const ValueId id : liveness_->function().values()) {
      const Maybe<BundleId>& bundle = problem_.bundle_of[id.index];
      if (!bundle) continue;
      const PhysReg reg = map_.regs[bundle->index];
      const RegisterKind vector_kind = reg.bank == 0 ? RegisterKind::vgpr : RegisterKind::agpr;
      result.registers[id.index] = {banks_.file == File::scalar ? RegisterKind::sgpr : vector_kind, reg.first};
      const Bundle& shape = problem_[*bundle];
      const bool is_high = reg.first + shape.named > banks_.most_at(goal, reg.bank, used) ||
                           reg.first + shape.width > banks_.sizes[reg.bank];
      if (shape.named != 0 && is_high && (!fits() || (result.fits && banks_.file == File::vector)))
        result.on_top.push_back(id);
    }
  }

  ByBank used{};
  u32 least = 0;

 private:
  [[nodiscard]] ValueId value_in(BundleId bundle) const {
    ValueId id;
    while (problem_.bundle_of[id.index] != bundle) ++id.index;
    return id;
  }

  const Target* target_;
  const Liveness* liveness_;
  Banks banks_;
  Problem problem_;
  RegMap map_;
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
  Maybe<ValueId> lost =
      scalars.run({options.reserved, {}, scalar_effort.value_or(options.effort)}, aimed.sgprs.value());
  if (!lost) lost = vectors.run(options, aimed.total_vgprs.value());
  if (lost) return Error{.code = ErrorCode::unassignable, .subject = "value", .value = lost->index};

  Assignment result{.registers = std::vector<Register>(function.values().size()),
                    .fits = scalars.fits() && vectors.fits(),
                    .sgprs = Sgprs{scalars.used[0]}};
  scalars.fill(result);
  vectors.fill(result);
  std::sort(result.on_top.begin(), result.on_top.end());
  result.copies = remaining_copies(function, result.registers);
  result.usage = {.vgprs = beside_agprs(target.gpu().agpr_file, Vgprs{vectors.used[0]}, Agprs{vectors.used[1]}),
                  .agprs = Agprs{vectors.used[1]},
                  .sgprs = with_reserved_sgprs(target, result.sgprs),
                  .lds = budget.lds,
                  .workgroup = budget.workgroup};
  result.total_vgprs = total_vgprs(target, result.usage.vgprs, result.usage.agprs);
  result.least = TotalVgprs{vectors.least};
  result.waves = lesser(occupancy(target, result.usage).waves.max, budget.waves_per_eu.max);
  return result;
}

}  // namespace detail

/// Assigns the SGPRs and both vector banks. The result is the same on every run and platform. "Does not fit" is an
/// answer. It fails only for what no budget would help: AGPRs that the GPU lacks, or fixed values or a tie that cannot
/// be.
inline Result<Assignment> assign(const Target& target, const Budget& budget, const Liveness& liveness,
                                 const AssignOptions& options = {}) {
  return detail::assign_files(target, budget, liveness.function(), liveness, liveness, options);
}

}  // namespace regbudget
