#include <algorithm>

#include "commands/kernel_report.hpp"
#include "render/terminal.hpp"

namespace regbudget::tool {
namespace {

// More kernels than this get a summary and the worst few.
constexpr std::size_t listed_whole = 100;
constexpr std::size_t worst_few = 20;

// Lower is worse, or nearer to a gain. What is unknown comes last.
using SortKey = std::pair<std::int64_t, std::int64_t>;

std::int64_t waves_key(const Assessment& row) { return row.waves ? row.waves->max.value() : UINT32_MAX; }
std::int64_t registers_key(const Assessment& row) { return -std::int64_t{row.total_vgprs.value_or(0)}; }
std::int64_t spills_key(const Assessment& row) {
  return -std::int64_t{row.kernel->vgpr_spills.value_or(0)} - row.kernel->sgpr_spills.value_or(0);
}

using Order = SortKey (*)(const Assessment&);

Order parse_order(std::string_view text) {
  const auto is = [&](std::string_view word) { return detail::equal_folded(text, word); };
  if (is("waves")) return [](const Assessment& row) { return SortKey{waves_key(row), spills_key(row)}; };
  if (is("registers") || is("vgprs")) {
    return
        [](const Assessment& row) { return SortKey{registers_key(row), -std::int64_t{row.kernel->sgprs.value_or(0)}}; };
  }
  if (is("spills")) return [](const Assessment& row) { return SortKey{spills_key(row), waves_key(row)}; };
  if (is("next")) {
    return
        [](const Assessment& row) { return SortKey{registers_to_next_wave(row).value_or(UINT32_MAX), waves_key(row)}; };
  }
  refuse("--sort: '{}' is none of waves, registers, spills and next", text);
}

}  // namespace

int run_inspect(const InspectOptions& options) {
  const Order order = parse_order(options.sort.empty() ? "waves" : options.sort);
  KernelSet set{options};
  const bool is_text = !options.json && !options.csv;
  const std::size_t shown = options.top.value_or(
      detail::saturate(is_text && !options.all && set.rows.size() > listed_whole ? worst_few : set.rows.size()));
  if (!options.sort.empty() || shown < set.rows.size()) std::ranges::stable_sort(set.rows, {}, order);
  if (!is_text && shown < set.rows.size()) set.rows.resize(shown);
  if (options.json) {
    print_kernel_json(set);
  } else if (options.csv) {
    print_kernel_csv(set);
  } else {
    print_kernel_text(set, shown);
  }
  if (std::ranges::any_of(set.rows, [](const Assessment& row) { return row.kernel->target.empty(); })) {
    report_error("note: the file names no GPU; give --target for the limiter and the next step");
  }
  return set.errors().empty() ? 0 : exit_bad_input;
}

}  // namespace regbudget::tool
