#include "answers/listings/assign.hpp"

#include <regbudget/analysis/assign.hpp>
#include <regbudget/analysis/check_assignment.hpp>
#include <regbudget/fmt.hpp>

#include "answers/listings/mir_input.hpp"
#include "formats/mir/assignment_edits.hpp"
#include "formats/mir/vector_function.hpp"

namespace regbudget::tool {
namespace {

// What llc may need beyond the live SGPRs: its own for scratch and EXEC, the physical ones, and gaps from alignment.
constexpr Sgprs sgpr_allowance{16};
// On gfx908 llc takes turns among up to three VGPRs to copy a tuple into AGPRs.
constexpr Vgprs copy_temporaries{3};

class FunctionAssigner {
 public:
  FunctionAssigner(const AssignRequest& request, const MirInput& input, const Analysis& analysis, std::size_t index)
      : request_(&request),
        input_(&input),
        analysis_(&analysis),
        text_(input.chosen()[index]),
        result_{analysis.legend.name, analysis.target, analysis.expected_of(analysis.liveness, analysis.budget)} {}

  AssignedFunction run(std::vector<Edit>& edits) && {
    if (request_->waves) require_valid(validate(result_.target, *request_->waves));
    result_.obstacle = mir::find_obstacle(*text_, input_->module(), analysis_->legend);
    Liveness liveness = vector_liveness(!result_.obstacle);
    Result<Assignment> found = search(liveness);
    if (!found) {
      result_.obstacle = because("physical_register", "the physical vector registers that it names cannot be kept");
      liveness = vector_liveness(false);
      found = search(liveness);
    }
    take_figures(*found);
    const mir::PlacedFunction placed{text_, &analysis_->legend, &liveness, found->registers};
    if (!result_.obstacle) result_.obstacle = obstacle_of_counts();
    if (!result_.obstacle) result_.obstacle = obstacle_of_places(placed);
    result_.written = request_->with_rewrite && !result_.obstacle;
    if (result_.written) edits = mir::assignment_edits(placed, line_end(input_->text()));
    return std::move(result_);
  }

 private:
  [[nodiscard]] mir::Obstacle because(std::string_view code, std::string reason) const {
    return {code, std::move(reason), text_->line};
  }

  [[nodiscard]] Liveness vector_liveness(bool with_physical) const {
    Result<Liveness> liveness =
        analyze(mir::vector_function(*text_, analysis_->legend, analysis_->liveness.function(), with_physical));
    if (!liveness) throw LineError{text_->line, std::string{describe(liveness.error().code)}};
    return *std::move(liveness);
  }

  // Always within the function's own budget, whose division between the banks llc holds it to.
  [[nodiscard]] Result<Assignment> search(const Liveness& liveness) const {
    AssignOptions options;
    if (request_->waves) options.aim = std::max(*request_->waves, result_.expected.waves);
    return assign(result_.target, analysis_->budget, liveness, options);
  }

  [[nodiscard]] Budget aimed() const {
    return request_->waves ? budget(result_.target, *request_->waves, analysis_->budget) : analysis_->budget;
  }

  void take_figures(const Assignment& found) {
    result_.usage = found.usage;
    result_.usage.sgprs = result_.expected.usage.sgprs;
    result_.total_vgprs = found.total_vgprs;
    result_.least = found.least;
    result_.waves = std::min(found.waves, occupancy(result_.target, result_.usage).waves.max);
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

  [[nodiscard]] Maybe<mir::Obstacle> obstacle_of_places(const mir::PlacedFunction& placed) const {
    const Target& target = result_.target;
    if (!placed.liveness->undefined_values().empty())
      return because("undefined_value", "it reads a vector register that nothing defines");
    if (Maybe<mir::Obstacle> found = mir::find_unnameable(placed)) return found;
    const Vgprs vgprs = result_.usage.vgprs;
    const Vgprs kept{mir::agpr_copy_register(*text_).value_or(analysis_->budget.vgprs.value())};
    const bool needs_temporaries =
        target.gpu().agpr_file == AgprFile::separate && mir::copies_to_agprs_indirectly(placed);
    if ((target.gpu().agpr_file == AgprFile::separate && vgprs > kept) ||
        (needs_temporaries && total_vgprs(target, vgprs + copy_temporaries, result_.usage.agprs) > result_.total_vgprs))
      return because("reserved_register", "llc needs further VGPRs for its copies into AGPRs");
    if (const auto fault = check_assignment(target, analysis_->budget, placed.liveness->function(), placed.registers))
      return because("check_failed", fmt::format("the checker finds the fault '{}'", name(fault->code)));
    return {};
  }

  const AssignRequest* request_;
  const MirInput* input_;
  const Analysis* analysis_;
  const mir::FunctionText* text_;
  AssignedFunction result_;
};

}  // namespace

AssignAnswer answer(const AssignRequest& request) {
  const MirInput input{request.input};
  std::vector<std::vector<Edit>> edits(input.chosen().size());
  AssignAnswer result;
  result.functions = input.report_each([&](const Analysis& analysis, std::size_t i) {
    return FunctionAssigner{request, input, analysis, i}.run(edits[i]);
  });
  result.notes = input.notes();
  if (request.with_rewrite) result.rewritten = input.rewritten(std::move(edits), mir::Resume::after_scheduler);
  return result;
}

}  // namespace regbudget::tool
