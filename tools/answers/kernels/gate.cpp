#include "answers/kernels/gate.hpp"

#include "support/names.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {
namespace {

constexpr std::string_view growing_stack = "its stack grows at run time, in scratch";

KernelKey key_of(const KernelSurvey& survey, const std::vector<std::string>& origins, std::size_t index) {
  const KernelRow& row = survey.rows[index];
  return {row.kernel->name, row.kernel->target, survey.source(row).file, origins[index]};
}

std::string where_words(const Kernel& kernel) {
  return kernel_words(kernel.name) + (kernel.target.empty() ? "" : " on " + kernel.target);
}

// What would make the waves of `row` known, or empty.
std::string_view remedy_for_waves(const KernelRow& row) {
  if (row.kernel->target.empty()) return "; it names no GPU, so give --target";
  return row.target == nullptr ? "; that GPU is unknown, so leave it out with --target or --exclude" : row.remedy;
}

// A callee that spills needs scratch, if only to save the VGPR whose lanes it uses.
bool may_spill_in_callees(const Kernel& kernel) {
  return kernel.may_call && kernel.driver == Driver::no_driver && may_use_scratch(kernel);
}

// The printed figure is never below the resident one, so it can show a failure, but not a pass.
Waves waves_to_judge(const KernelRow& row) { return row.assured_waves.value_or(row.waves->max); }

}  // namespace

bool may_spill_unseen(const Kernel& kernel) {
  return may_spill_in_callees(kernel) || (may_use_scratch(kernel) && kernel.vgpr_spills != 0U);
}

bool needs_code(const CheckRequest& request, const Kernel& kernel) {
  const KernelSettings rules = request.rules_for(kernel);
  const auto passes = [&](MaybeNumber count, std::uint32_t most) {
    return count && (request.only_new || *count <= most);
  };
  const bool counts_pass =
      (rules.no_spills == true && passes(kernel.vgpr_spills, 0) && passes(kernel.sgpr_spills, 0)) ||
      (rules.max_spills && passes(kernel.vgpr_spills, *rules.max_spills));
  return (counts_pass && may_spill_in_callees(kernel)) || (rules.no_loop_spills == true && may_spill_unseen(kernel));
}

Gate::Gate(const CheckRequest& request, CheckAnswer& verdict)
    : request_(&request),
      verdict_(&verdict),
      origins_(verdict.survey.origins()),
      accepted_(verdict.survey.rows.size()) {}

void Gate::compare_with(const KernelSurvey& baseline) {
  const Comparison comparison = compare_surveys(baseline, verdict_->survey, request_->input.project.tolerance);
  verdict_->compared = comparison.compared;
  for (const auto& [old_index, new_index] : comparison.pairs)
    accepted_[new_index] = request_->only_new ? &baseline.rows[old_index] : nullptr;
  for (const KernelChange& change : comparison.changed) judge_change(change, baseline.rows[change.old_index]);
  if (comparison.compared == 0)
    verdict_->unknown.emplace_back("no kernel has a counterpart in the baseline, so none was compared");
  const std::vector<std::string> old_origins = baseline.origins();
  for (const std::size_t index : comparison.added) {
    verdict_->added.push_back(key_of(verdict_->survey, origins_, index));
    if (request_->strict) fail(index, "strict", "added", 0, 1, "it is not in the baseline");
  }
  for (const std::size_t index : comparison.removed) {
    const KernelKey& key = verdict_->removed.emplace_back(key_of(baseline, old_origins, index));
    if (request_->strict)
      verdict_->violations.push_back({key, "strict", "removed", 0, 1, "it is only in the baseline"});
  }
  const auto has = [](const std::vector<KernelKey>& keys, bool names_gpu) {
    return std::ranges::any_of(keys, [&](const KernelKey& key) { return key.target.empty() != names_gpu; });
  };
  if ((has(verdict_->added, true) && has(verdict_->removed, false)) ||
      (has(verdict_->added, false) && has(verdict_->removed, true)))
    verdict_->unknown.emplace_back("kernels that name no GPU were not paired with those that do; give --target");
}

void Gate::judge_change(const KernelChange& change, const KernelRow& before) {
  const std::size_t index = change.new_index;
  const std::string rename = change.renamed ? " (it was " + kernel_words(before.kernel->name) + ")" : "";
  for (const Guarded figure : guarded_figures) {
    const auto& [was, now, trend] = change[figure];
    if (trend == Trend::worse) {
      // The resident waves mostly fall with the waves, and then say nothing more.
      if (figure == Guarded::resident_waves && change[Guarded::waves].trend == Trend::worse) continue;
      fail(index, "baseline", name(figure), *was, *now,
           figure == Guarded::dynamic_stack
               ? fmt::format("{}{}", growing_stack, rename)
               : fmt::format("{} went from {} to {}{}", describe(figure), *was, *now, rename));
    }
    if (trend != Trend::unjudged) continue;
    const std::string kernel = where_words(*row_at(index).kernel);
    const std::string_view remedy = figure == Guarded::waves ? remedy_for_waves(now ? before : row_at(index)) : "";
    verdict_->unknown.push_back(
        !was && !now
            ? fmt::format("{} uses more than in the baseline, and its waves are unknown{}", kernel, remedy)
            : fmt::format("the {} has no figure for the {} of {}{}", now ? "baseline" : "file", describe(figure),
                          kernel, remedy.empty() ? "; make the baseline from the same kind of file" : remedy));
  }
}

void Gate::apply_rules() {
  std::vector<std::size_t> unclear;
  for (std::size_t i = 0; i < accepted_.size(); ++i) {
    if (needs_code(*request_, *row_at(i).kernel)) unclear.push_back(i);
  }
  codes_ = read_kernel_code(verdict_->survey, unclear, request_->input);
  bool is_any_judged = accepted_.empty() || request_->baseline;
  for (std::size_t i = 0; i < accepted_.size(); ++i) {
    const KernelSettings rules = request_->rules_for(*row_at(i).kernel);
    is_any_judged = is_any_judged || rules.has_rule();
    if (rules.min_waves) check_min_waves(i, *rules.min_waves);
    if (rules.no_spills == true) check_spills(i, "no_spills", Guarded::vgpr_spills, 0);
    if (rules.no_spills == true) check_spills(i, "no_spills", Guarded::sgpr_spills, 0);
    if (rules.max_spills) check_spills(i, "max_spills", Guarded::vgpr_spills, *rules.max_spills);
    if (rules.no_loop_spills == true) check_loops(i);
    if (rules.no_scratch == true) check_scratch(i, "no_scratch", 0);
    if (rules.max_scratch) check_scratch(i, "max_scratch", rules.max_scratch->value());
  }
  if (!is_any_judged)
    verdict_->unknown.push_back(fmt::format("{} gives none of these kernels a rule", request_->input.project.path));
  if (!smaller_launches_.empty()) verdict_->survey.notes.push_back(first_of(smaller_launches_, "kernel"));
  std::ranges::stable_sort(verdict_->violations, {}, [](const Violation& violation) {
    return std::pair{violation.row.value_or(SIZE_MAX), violation.rule == "baseline" || violation.rule == "strict"};
  });
}

std::uint32_t Gate::accepted(std::size_t index, MaybeNumber Kernel::* figure) const {
  return accepted_[index] == nullptr ? 0 : (accepted_[index]->kernel->*figure).value_or(0);
}

std::string_view Gate::hint_for(std::size_t index, MaybeNumber Kernel::* figure) const {
  const KernelRow* old = accepted_[index];
  if (old == nullptr || old->kernel->*figure || !may_spill_unseen(*old->kernel)) return "";
  return " (the baseline lacks that figure; 'regbudget inspect --json --read-code' writes one that has it)";
}

void Gate::check_min_waves(std::size_t index, Waves least) {
  const KernelRow& row = row_at(index);
  if (!row.waves) {
    lacks(index, "waves");
    return;
  }
  if (row.dynamic_lds.value_or(0) != 0 && !row.resident) lacks(index, "launch size (give --workgroup)");
  if (const Advice* smaller = row.workgroup_assumed ? row.find(AdviceCode::largest_launch) : nullptr) {
    smaller_launches_.push_back(fmt::format("{} launches with at most {} threads, and not with the {} that it allows",
                                            kernel_words(row.kernel->name), *smaller->threads, *row.workgroup));
  }
  if (row.find(AdviceCode::dynamic_lds_unknown) != nullptr) {
    Findings::add_once(
        verdict_->survey.notes,
        "a kernel uses LDS and declares none, so its launch may leave fewer waves; --dynamic-lds gives the size");
  }
  const Waves waves = waves_to_judge(row);
  if (waves >= least && !row.assured_waves) lacks(index, "resident waves");
  const KernelRow* old = accepted_[index];
  if (waves >= least || (old != nullptr && old->waves && waves >= waves_to_judge(*old))) return;
  std::string message = fmt::format("{}, below {}", counted(waves, "wave"), least);
  if (waves < row.waves->max)
    message = fmt::format("{} of the {} printed, below {}", counted(waves, "resident wave"), row.waves->max, least);
  if (waves == Waves{})
    message = row.workgroup ? fmt::format("it cannot launch with {} threads", *row.workgroup) : "it cannot launch";
  if (const Advice* full = row.find(AdviceCode::cannot_launch);
      full != nullptr && full->resources.contains(Resource::lds)) {
    message += fmt::format(", for its {} bytes of LDS",
                           std::uint64_t{row.kernel->lds.value_or(0)} + row.dynamic_lds.value_or(0));
  }
  fail(index, "min_waves", "waves", least.value(), waves.value(), std::move(message));
}

void Gate::check_spills(std::size_t index, std::string_view rule, Guarded figure, std::uint32_t most) {
  const Kernel& kernel = *row_at(index).kernel;
  const bool is_vector = figure == Guarded::vgpr_spills;
  const auto own_figure = is_vector ? &Kernel::vgpr_spills : &Kernel::sgpr_spills;
  const auto callee_figure = is_vector ? &Kernel::callee_vgpr_spills : &Kernel::callee_sgpr_spills;
  const MaybeNumber own = kernel.*own_figure;
  if (!own) {
    lacks(index, describe(figure));
    return;
  }
  AtLeast in_callees;
  if (const auto code = codes_.find(index); code != codes_.end() && may_spill_in_callees(kernel)) {
    in_callees = is_vector ? code->second.audit.callee_vgprs : code->second.audit.callee_sgprs;
    in_callees.is_exact = in_callees.is_exact && code->second.failure.empty();
  }
  const std::uint32_t all = saturate(std::uint64_t{*own} + in_callees.count);
  if (all <= most || (*own <= accepted(index, own_figure) && in_callees.count <= accepted(index, callee_figure))) {
    if (!in_callees.is_exact && is_vector) cannot_tell(index, "spills in a callee");
    return;
  }
  fail(index, rule, name(figure), most, all,
       fmt::format("{} {}{}{}{}", all, describe(figure),
                   in_callees.count == 0 ? "" : fmt::format(", {} of them in callees", in_callees.count),
                   most == 0 ? "" : fmt::format(", above {}", most),
                   in_callees.count == 0 ? "" : hint_for(index, callee_figure)));
}

void Gate::check_loops(std::size_t index) {
  const auto code = codes_.find(index);
  if (code == codes_.end()) return;
  const auto [count, is_exact] = code->second.audit.in_loops;
  if (count > accepted(index, &Kernel::loop_spills)) {
    const std::string found =
        count == 1 ? "1 spill or reload in a loop" : fmt::format("{} spills and reloads in loops", count);
    fail(index, "no_loop_spills", "loop_spills", 0, count, found + std::string{hint_for(index, &Kernel::loop_spills)});
  } else if (!is_exact || !code->second.failure.empty()) {
    cannot_tell(index, "spills in loops");
  }
}

void Gate::check_scratch(std::size_t index, std::string_view rule, std::uint32_t most) {
  const Kernel& kernel = *row_at(index).kernel;
  if (kernel.scratch.value_or(0) > std::max(most, accepted(index, &Kernel::scratch))) {
    fail(index, rule, name(Guarded::scratch), most, *kernel.scratch,
         fmt::format("{} bytes of scratch{}", *kernel.scratch, most == 0 ? "" : fmt::format(", above {}", most)));
  } else if (kernel.dynamic_stack == 1U && accepted(index, &Kernel::dynamic_stack) == 0) {
    fail(index, rule, name(Guarded::dynamic_stack), 0, 1, std::string{growing_stack});
  } else if (!kernel.scratch) {
    lacks(index, describe(Guarded::scratch));
  }
}

void Gate::fail(std::size_t index, std::string_view rule, std::string_view figure, std::uint32_t limit,
                std::uint32_t value, std::string message) {
  verdict_->violations.push_back(
      {key_of(verdict_->survey, origins_, index), rule, figure, limit, value, std::move(message), index});
}

void Gate::lacks(std::size_t index, std::string_view what) {
  const KernelRow& row = row_at(index);
  verdict_->unknown.push_back(fmt::format("the file has no figure for the {} of {}{}", what, where_words(*row.kernel),
                                          what.ends_with("waves") ? remedy_for_waves(row) : ""));
}

void Gate::cannot_tell(std::size_t index, std::string_view what) {
  const std::string& failure = codes_.at(index).failure;
  verdict_->unknown.push_back(
      fmt::format("the scratch of {} may hold {}, and {}; check the compiler's assembly, or use --max-scratch",
                  where_words(*row_at(index).kernel), what, failure.empty() ? "its code does not tell" : failure));
}

}  // namespace regbudget::tool
