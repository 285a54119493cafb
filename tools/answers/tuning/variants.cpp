#include "answers/tuning/variants.hpp"

#include <numeric>

#include "answers/kernels/kernel_code.hpp"
#include "support/names.hpp"

namespace regbudget::tool {

// An attribute touches one kernel, and a flag the whole file. Another value of a macro makes another kernel.
std::uint32_t Recipe::effort() const {
  const auto own = std::ranges::count_if(flags, [](const std::string& word) { return word != "-mllvm"; });
  return (2 * (size_of(attributes) + size_of(options))) + (3 * static_cast<std::uint32_t>(own)) +
         (4 * size_of(defines));
}

std::vector<std::string> Recipe::arguments() const {
  std::vector<std::string> all = defines;
  all.insert(all.end(), flags.begin(), flags.end());
  return all;
}

std::vector<BuiltKernel> built_kernels(const KernelRequest& request) {
  const KernelSurvey survey = survey_kernels(request, [](const Kernel&) { return true; });
  if (!survey.found.errors.empty()) refuse("{}", survey.found.errors.front());
  std::vector<std::size_t> all(survey.rows.size());
  std::iota(all.begin(), all.end(), 0);
  const KernelCodes codes = read_kernel_code(survey, all, request);
  std::map<const Target*, std::shared_ptr<const Target>> targets;
  for (const auto& target : survey.targets) targets[target.get()] = std::make_shared<const Target>(*target);
  std::vector<BuiltKernel> built;
  for (const auto& [index, code] : codes) {
    const KernelRow& row = survey.rows[index];
    const Kernel& kernel = *row.kernel;
    const Maybe<FinishedKernel> finished = finished_kernel(row);
    if (!finished) refuse("the GPU {} or the counts of {} are unknown", kernel.target, kernel_words(kernel.name));
    if (!code.failure.empty()) refuse("{}", code.failure);
    constexpr auto unmarked = static_cast<std::size_t>(SpillKind::scratch);
    const Attempt attempt{held_waves(*row.target, *finished),
                          TotalVgprs{*row.total_vgprs},
                          finished->vgpr_spills + Vgprs{code.audit.callee_vgprs.count},
                          finished->sgpr_spills + Sgprs{code.audit.callee_sgprs.count},
                          code.audit.in_loops.count,
                          Bytes{kernel.scratch.value_or(0)},
                          code.instructions,
                          0,
                          code.in_loops[unmarked] + code.outside_loops[unmarked] != 0,
                          code.in_loops[unmarked] != 0};
    built.push_back({kernel.name, kernel.target, targets[row.target], *finished, row.waves->max, attempt,
                     code.audit.in_loops.is_exact || !may_use_scratch(kernel), kernel.agprs.value_or(0) != 0,
                     code.has_calls, kernel.required_workgroup.has_value()});
  }
  return built;
}

std::vector<Waves> waves_to_try(const BuiltKernel& kernel, Threads bound) {
  const Target& target = *kernel.target;
  const bool spills = has_spills(kernel.attempt);
  std::vector<Waves> values;
  for (TotalVgprs budget = kernel.attempt.total_vgprs; spills;) {
    const Maybe<Waves> fewer = fewer_waves_to_try(target, budget, bound);
    if (!fewer) break;
    budget = limits(target, values.emplace_back(*fewer)).total_vgprs;
  }
  for (Maybe<Waves> more = more_waves_to_try(target, kernel.finished); more;
       more = more_waves_to_try(target, kernel.finished, *more)) {
    values.push_back(*more);
    // Further steps would only spill more.
    if (spills) break;
  }
  return values;
}

void judge_variants(KernelTuning& kernel) {
  std::vector<Attempt> attempts;
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < kernel.variants.size(); ++i) {
    const Variant& variant = kernel.variants[i];
    if (!variant.built) continue;
    const BuiltKernel& built = *variant.built;
    attempts.push_back(built.has_required_size
                           ? of_workgroup(*built.target, built.attempt, built.finished.launch.usage.workgroup.max)
                           : built.attempt);
    attempts.back().effort = variant.recipe.effort();
    indices.push_back(i);
  }
  if (attempts.empty()) return;
  kernel.best = indices[best_attempt(attempts)];
  std::vector<Attempt> flagless = attempts;
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    if (!kernel.variants[indices[i]].recipe.flags.empty()) flagless[i] = attempts.front();
  }
  for (std::size_t i = 0; i < attempts.size(); ++i) {
    // The steps down need no flag, so each stays in the table even if a flag beats it.
    const bool is_step_down = flagless[i].resident < attempts.front().resident && is_worth_having(flagless, i);
    kernel.variants[indices[i]].is_worth_having = is_step_down || is_worth_having(attempts, i);
  }
  kernel.variants[kernel.best].is_worth_having = true;
  const BuiltKernel& original = *kernel.variants[indices.front()].built;
  const auto has_room = [&](Threads bound) {
    return fewer_waves_to_try(*original.target, original.attempt.total_vgprs, bound).has_value();
  };
  kernel.has_gain = kernel.best != 0 || has_spills(original.attempt);
  kernel.needs_smaller_bound = has_spills(original.attempt) && original.finished.size_assumed &&
                               !has_room(original.bound()) && has_room(Threads{original.target->wave_size()});
}

}  // namespace regbudget::tool
