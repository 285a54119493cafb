#include "answers/kernels/inspect.hpp"

#include <algorithm>
#include <map>

#include "answers/kernels/gate.hpp"
#include "support/text.hpp"

namespace regbudget::tool {
namespace {

std::int64_t spills_of(const KernelRow& row) {
  return std::int64_t{row.kernel->vgpr_spills.value_or(0)} + row.kernel->sgpr_spills.value_or(0);
}

// Lower is worse, or nearer to a gain. What is unknown comes last.
std::pair<std::int64_t, std::int64_t> sort_key(KernelOrder order, const KernelRow& row) {
  const std::int64_t waves = row.waves ? row.waves->max.value() : UINT32_MAX;
  switch (order) {
    case KernelOrder::registers:
      return {-std::int64_t{row.total_vgprs.value_or(0)}, -std::int64_t{row.kernel->sgprs.value_or(0)}};
    case KernelOrder::spills: return {-spills_of(row), waves};
    case KernelOrder::next: return {row.registers_to_next_wave().value_or(UINT32_MAX), waves};
    case KernelOrder::time: {
      const Dispatches seen = row.kernel->dispatches ? *row.kernel->dispatches : Dispatches{};
      return {-static_cast<std::int64_t>(std::min<std::uint64_t>(seen.time_ns.value_or(0), INT64_MAX)),
              -std::int64_t{saturate(seen.count)}};
    }
    case KernelOrder::waves: break;
  }
  return {waves, -spills_of(row)};
}

std::vector<TargetSummary> summarize(const std::vector<KernelRow>& rows) {
  std::map<std::string_view, TargetSummary> by_target;
  for (const KernelRow& row : rows) {
    TargetSummary& summary = by_target[row.kernel->target];
    if (summary.kernels++ == 0) summary.target = row.kernel->target;
    if (row.limited_by.contains(Resource::slots)) ++summary.all_slots;
    if (row.waves && row.waves->max <= Waves{2}) ++summary.few_waves;
    if (spills_of(row) != 0) ++summary.spill;
    if (row.kernel->scratch.value_or(0) != 0) ++summary.scratch;
    if (row.registers_to_next_wave().value_or(UINT32_MAX) <= 4) ++summary.near_a_wave;
  }
  std::vector<TargetSummary> list;
  list.reserve(by_target.size());
  for (auto& [target, summary] : by_target) list.push_back(std::move(summary));
  return list;
}

KernelSurvey survey_with_code_figures(const InspectRequest& request) {
  const auto wants_code = [&](const Kernel& kernel) {
    return (request.reads_binaries || (request.reads_assembly && !kernel.fields)) && may_spill_unseen(kernel);
  };
  KernelSurvey survey = survey_kernels(request.input, wants_code);
  std::vector<std::size_t> rows;
  for (std::size_t i = 0; i < survey.rows.size(); ++i) {
    if (survey.rows[i].kernel->code) rows.push_back(i);
  }
  for (const auto& [index, code] : read_kernel_code(survey, rows, request.input)) {
    Kernel& kernel =
        survey.found.kernels[static_cast<std::size_t>(survey.rows[index].kernel - survey.found.kernels.data())];
    if (code.failure.empty()) {
      kernel.callee_vgpr_spills = code.audit.callee_vgprs.count;
      kernel.callee_sgpr_spills = code.audit.callee_sgprs.count;
      kernel.loop_spills = code.audit.in_loops.count;
    } else if (request.reads_binaries) {
      Findings::add_once(survey.found.errors, code.failure);
    }
  }
  return survey;
}

}  // namespace

std::vector<KernelRow> first_in_order(std::vector<KernelRow> rows, KernelOrder order, std::size_t count) {
  std::vector<std::pair<std::pair<std::int64_t, std::int64_t>, std::size_t>> keys;
  keys.reserve(rows.size());
  for (const KernelRow& row : rows) keys.emplace_back(sort_key(order, row), keys.size());
  count = std::min(count, rows.size());
  std::ranges::partial_sort(keys, keys.begin() + static_cast<std::ptrdiff_t>(count));
  std::vector<KernelRow> first;
  first.reserve(count);
  for (std::size_t i = 0; i < count; ++i) first.push_back(std::move(rows[keys[i].second]));
  return first;
}

KernelOrder parse_kernel_order(std::string_view text) {
  if (equal_folded(text, "waves")) return KernelOrder::waves;
  if (equal_folded(text, "registers") || equal_folded(text, "vgprs")) return KernelOrder::registers;
  if (equal_folded(text, "spills")) return KernelOrder::spills;
  if (equal_folded(text, "next")) return KernelOrder::next;
  if (equal_folded(text, "time")) return KernelOrder::time;
  refuse("'{}' is none of waves, registers, spills, next and time", text);
}

InspectAnswer answer(const InspectRequest& request) {
  InspectAnswer result{survey_with_code_figures(request), 0, {}};
  std::vector<KernelRow>& rows = result.survey.rows;
  result.total = rows.size();
  const std::size_t shown =
      request.top.value_or(saturate(request.brief && rows.size() > listed_whole ? worst_few : rows.size()));
  const bool is_timed =
      std::ranges::any_of(rows, [](const KernelRow& row) { return row.kernel->dispatches != nullptr; });
  if (shown < rows.size()) result.summary = summarize(rows);
  if (request.order || is_timed || shown < rows.size()) {
    rows = first_in_order(std::move(rows), request.order.value_or(is_timed ? KernelOrder::time : KernelOrder::waves),
                          shown);
  }
  return result;
}

}  // namespace regbudget::tool
