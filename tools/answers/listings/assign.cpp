#include "answers/listings/assign.hpp"

#include <regbudget/analysis/passes.hpp>
#include <regbudget/fmt.hpp>

#include "formats/mir/assigning.hpp"
#include "formats/mir/lowering.hpp"

namespace regbudget::tool {
namespace {

// What llc may need beyond the live SGPRs: its own for scratch and EXEC, the physical ones, and gaps from alignment.
constexpr Sgprs sgpr_allowance{16};
// On gfx908 llc takes turns among up to three VGPRs to copy a tuple into AGPRs.
constexpr Vgprs copy_temporaries{3};

class FunctionAssigner {
 public:
  FunctionAssigner(const AssignRequest& request, const MirInput& input, const Analysis& analysis,
                   mir::MachineFunction& machine)
      : request_(&request),
        input_(&input),
        analysis_(&analysis),
        machine_(&machine),
        text_(&machine.text()),
        result_{analysis.legend.name, analysis.target, analysis.expected_of(analysis.liveness, analysis.budget)} {}

  AssignedFunction run() && {
    if (request_->waves) require_valid(validate(result_.target, *request_->waves));
    result_.expected.waves = held(result_.expected.waves, result_.expected.usage);
    result_.obstacle = mir::find_obstacle(*machine_, input_->module(), analysis_->liveness.function());
    Result<Program> assigned = search(result_.obstacle ? mir::Operands::virtual_vectors : mir::Operands::all_vectors);
    if (!assigned) {
      result_.obstacle = because("physical_register", "the physical vector registers that it names cannot be kept");
      assigned = search(mir::Operands::virtual_vectors);
    }
    take_figures(*assigned->assignment());
    if (!result_.obstacle) result_.obstacle = obstacle_of_counts();
    if (!result_.obstacle) result_.obstacle = obstacle_of_places(*assigned);
    result_.written = request_->with_rewrite && !result_.obstacle;
    if (result_.written) mir::apply_assignment(*assigned, *machine_);
    return std::move(result_);
  }

 private:
  [[nodiscard]] mir::Obstacle because(std::string_view code, std::string reason) const {
    return {code, std::move(reason), text_->line};
  }

  // Always within the function's own budget, whose division between the banks llc holds it to.
  [[nodiscard]] Result<Program> search(mir::Operands operands) const {
    Result<Liveness> liveness = analyze(mir::lower(*machine_, operands));
    if (!liveness) throw LineError{text_->line, std::string{describe(liveness.error().code)}};
    // The kill flags of MIR would be wrong for two values in one register.
    AssignOptions options{.shares_copies = false};
    if (request_->waves) options.aim = std::max(*request_->waves, result_.expected.waves);
    return assign(result_.target, analysis_->budget, Program{std::make_shared<const Liveness>(*std::move(liveness))},
                  options);
  }

  // A launch that is known may hold fewer waves than the registers allow.
  [[nodiscard]] Waves held(Waves waves, const Usage& usage) const {
    if (!analysis_->workgroup && !analysis_->dynamic_lds) return waves;
    const Target& target = result_.target;
    return std::min(
        waves,
        per_simd(target, resident_waves(target, {analysis_->as_launched(usage), analysis_->workgroup.has_value()})));
  }

  [[nodiscard]] Budget aimed() const {
    return request_->waves ? budget(result_.target, *request_->waves, analysis_->budget) : analysis_->budget;
  }

  void take_figures(const Assignment& found) {
    result_.usage = found.usage;
    result_.usage.sgprs = result_.expected.usage.sgprs;
    result_.total_vgprs = found.total_vgprs;
    result_.least = found.least;
    result_.waves = held(std::min(found.waves, occupancy(result_.target, result_.usage).waves.max), result_.usage);
    result_.fits = found.fits && found.total_vgprs <= aimed().total_vgprs;
  }

  [[nodiscard]] Maybe<mir::Obstacle> obstacle_of_counts() const {
    const Budget& own = analysis_->budget;
    const Result<Target> made_for = find_target(mir::read_compilation(*text_, input_->module()).target);
    if (made_for && made_for->name() != result_.target.name())
      return because("other_target", fmt::format("it was compiled for {}", made_for->name()));
    if (const TotalVgprs most = aimed().total_vgprs; result_.total_vgprs > most) {
      return because("over_budget", fmt::format("it needs {} VGPRs, and its {}budget is {}", result_.total_vgprs,
                                                analysis_->budget_assumed ? "assumed " : "", most));
    }
    if (!result_.fits) return because("over_budget", "one bank needs more than its share of the budget");
    const Sgprs sgprs = analysis_->liveness.max_pressure(analysis_->instructions()).sgprs;
    if (sgprs + sgpr_allowance > own.sgprs) {
      return because("spill_lanes",
                     fmt::format("with {} of {} SGPRs live, llc may spill some into further VGPRs", sgprs, own.sgprs));
    }
    if (result_.waves < result_.expected.waves)
      return because("fewer_waves", "LLVM's own allocator is expected to give it more waves");
    return {};
  }

  [[nodiscard]] Maybe<mir::Obstacle> obstacle_of_places(const Program& assigned) const {
    const Target& target = result_.target;
    if (!assigned.liveness().undefined_values().empty())
      return because("undefined_value", "it reads a vector register that nothing defines");
    if (Maybe<mir::Obstacle> found = mir::find_unnameable(assigned, analysis_->legend)) return found;
    const Vgprs vgprs = result_.usage.vgprs;
    const Vgprs kept{mir::agpr_copy_register(*text_).value_or(analysis_->budget.vgprs.value())};
    const bool needs_temporaries =
        target.gpu().agpr_file == AgprFile::separate && mir::copies_to_agprs_indirectly(assigned, analysis_->legend);
    if ((target.gpu().agpr_file == AgprFile::separate && vgprs > kept) ||
        (needs_temporaries && total_vgprs(target, vgprs + copy_temporaries, result_.usage.agprs) > result_.total_vgprs))
      return because("reserved_register", "llc needs further VGPRs for its copies into AGPRs");
    if (const auto fault = check_assignment(target, analysis_->budget, assigned))
      return because("check_failed", fmt::format("the checker finds the fault '{}'", name(fault->code)));
    return {};
  }

  const AssignRequest* request_;
  const MirInput* input_;
  const Analysis* analysis_;
  mir::MachineFunction* machine_;
  const mir::FunctionText* text_;
  AssignedFunction result_;
};

}  // namespace

AssignAnswer answer(const AssignRequest& request) {
  const MirInput input{request.input};
  const auto assign_one = [&](mir::MachineFunction& machine, std::size_t /*index*/) {
    return FunctionAssigner{request, input, input.analysis(input.listing(machine)), machine}.run();
  };
  return input.run(assign_one, request.with_rewrite ? mir::Resume::after_scheduler : Maybe<mir::Resume>{});
}

}  // namespace regbudget::tool
