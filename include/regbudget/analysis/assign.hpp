// Gives each value of a function its registers, as few as a search can find. docs/analysis.md explains it.
#pragma once

#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/detail/assign/search.hpp>
#include <regbudget/analysis/ir/editor.hpp>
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

// The SGPRs or the vector registers of an assignment.
class HalfAssigner {
 public:
  HalfAssigner(const Target& target, const Budget& budget, const Liveness& liveness, bool scalar)
      : target_(&target),
        liveness_(&liveness),
        scalar_(scalar),
        banks_(target, budget, scalar),
        problem_(target, liveness, banks_.sort) {}

  // Returns a value that cannot be kept, if there is one.
  Maybe<ValueId> run(const AssignOptions& options, u32 enough) {
    for (const bool is_last_try : {false, true}) {
      Fitter fitter{problem_, banks_, options.reserved};
      const Maybe<WebId> clash = fitter.start();
      if (!clash && !problem_.overwritten) {
        least = fitter.least;
        packing_ = Search{problem_, banks_, fitter}.run(lesser(enough, banks_.allowed), options.effort);
        tops = packing_.tops;
        return {};
      }
      if (is_last_try) return clash ? value_in(*clash) : problem_.overwritten;
      // A fixed place that spread through a tie may have run into another, and a copy is better than no answer.
      problem_ = Problem{*target_, *liveness_, banks_.sort, false};
    }
    return {};
  }

  [[nodiscard]] bool fits() const {
    return banks_.cost(tops) <= banks_.allowed && packing_.spans[0] <= banks_.sizes[0] &&
           packing_.spans[1] <= banks_.sizes[1];
  }

  // A value is on top if it would have to move for the cost to be within the budget, or else one less.
  void fill(Assignment& result) const {
    const u32 goal = fits() ? over(banks_.cost(tops), 1U) : banks_.allowed;
    for (const ValueId id : liveness_->function().values()) {
      const Maybe<WebId>& web = problem_.web_of[id.index];
      if (!web) continue;
      const Spot spot = packing_.spots[web->index];
      const RegisterKind vector_kind = spot.bank == 0 ? RegisterKind::vgpr : RegisterKind::agpr;
      result.registers[id.index] = {scalar_ ? RegisterKind::sgpr : vector_kind, spot.first};
      const Web& shape = problem_[*web];
      const bool is_high = spot.first + shape.named > banks_.most_at(goal, spot.bank, tops) ||
                           spot.first + shape.width > banks_.sizes[spot.bank];
      if (shape.named != 0 && is_high && (!fits() || (result.fits && !scalar_))) result.on_top.push_back(id);
    }
  }

  ByBank tops{};
  u32 least = 0;

 private:
  [[nodiscard]] ValueId value_in(WebId web) const {
    ValueId id;
    while (problem_.web_of[id.index] != web) ++id.index;
    return id;
  }

  const Target* target_;
  const Liveness* liveness_;
  bool scalar_;
  Banks banks_;
  Problem problem_;
  Packing packing_;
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
                                       const Liveness& of_wave, const Liveness& of_thread,
                                       const AssignOptions& options) {
  if (const Maybe<Error> error = check_values(target, function)) return *error;
  const Budget aimed = options.aim ? regbudget::budget(target, *options.aim) : Budget{};
  HalfAssigner scalars{target, budget, of_wave, true};
  HalfAssigner vectors{target, budget, of_thread, false};
  Maybe<ValueId> lost = scalars.run(options, aimed.sgprs.value());
  if (!lost) lost = vectors.run(options, aimed.total_vgprs.value());
  if (lost) return Error{.code = ErrorCode::unassignable, .subject = "value", .value = lost->index};

  Assignment result{.registers = std::vector<Register>(function.values().size()),
                    .fits = scalars.fits() && vectors.fits(),
                    .sgprs = Sgprs{scalars.tops[0]}};
  scalars.fill(result);
  vectors.fill(result);
  std::sort(result.on_top.begin(), result.on_top.end());
  result.copies = remaining_copies(function, result.registers);
  result.usage = {.vgprs = beside_agprs(target.gpu().agpr_file, Vgprs{vectors.tops[0]}, Agprs{vectors.tops[1]}),
                  .agprs = Agprs{vectors.tops[1]},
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

/// The same as a pass: `program` with its `assignment()`. SGPRs follow the wave's edges, and vector values the
/// thread's.
inline Result<Program> assign(const Target& target, const Budget& budget, const Program& program,
                              const AssignOptions& options = {}) {
  const Program of_wave = along(TakenBy::wave, program);
  const Program of_thread = along(TakenBy::thread, program);
  Result<Assignment> found =
      detail::assign_files(target, budget, program.function(), of_wave.liveness(), of_thread.liveness(), options);
  if (!found) return found.error();
  return program.with_assignment(*std::move(found));
}

}  // namespace regbudget
