// `diff` for a terminal and for a pull request. The two differ only in how they quote.
#include <algorithm>

#include "render/kernels/kernels.hpp"

namespace regbudget::tool {
namespace {

using Quote = std::string (*)(std::string_view);

std::string as_plain(std::string_view text) { return printable(text); }

// Inside a code span nothing is markup or a mention. Its fence must be longer than any run of backticks in it.
std::string as_code_span(std::string_view text) {
  if (text.empty()) return "";
  std::string inner;
  std::size_t longest = 0;
  std::size_t run = 0;
  for (const char c : printable(text)) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
    // A table ends its cell at any bar that has no backslash, even in a span.
    if (c == '|') inner += inner.ends_with('\\') ? " \\" : "\\";
    inner += c;
  }
  return fmt::format("{0}{1}{2}{1}{0}", std::string(longest + 1, '`'), longest > 0 ? " " : "", inner);
}

std::string change_cell(const MaybeNumber& was, const MaybeNumber& now) {
  const auto text = [](const MaybeNumber& figure) { return figure ? std::to_string(*figure) : "?"; };
  return was == now ? text(now) : text(was) + " -> " + text(now);
}

void add_diff_row(Table& table, std::string_view verdict, const KernelRow& was, const KernelRow& now,
                  const std::string& origin, Quote quote) {
  const auto both = [&](const std::string& a, const std::string& b) {
    return a == b ? quote(b) : quote(a) + " -> " + quote(b);
  };
  const auto lds = [](const KernelRow& row) {
    return row.kernel->lds ? saturate(std::uint64_t{*row.kernel->lds} + row.dynamic_lds.value_or(0)) : MaybeNumber{};
  };
  const auto guarded = [&](Guarded figure) {
    return change_cell(guarded_figure(was, figure), guarded_figure(now, figure));
  };
  table.add(verdict, guarded(Guarded::waves), guarded(Guarded::workgroups),
            change_cell(was.total_vgprs, now.total_vgprs), change_cell(was.kernel->sgprs, now.kernel->sgprs),
            change_cell(lds(was), lds(now)), guarded(Guarded::vgpr_spills), guarded(Guarded::sgpr_spills),
            guarded(Guarded::scratch), both(was.kernel->target, now.kernel->target),
            both(kernel_words(was.kernel->name), kernel_words(now.kernel->name)), quote(origin));
}

std::string diff_summary(const DiffAnswer& answer) {
  const Comparison& comparison = answer.comparison;
  std::size_t worse = 0;
  std::size_t better = 0;
  for (const KernelChange& change : comparison.changed) {
    worse += change.worse.empty() ? 0U : 1U;
    better += change.worse.empty() && change.improved ? 1U : 0U;
  }
  return fmt::format("{} worse, {} better, {} changed otherwise, {} unchanged, {} added, {} removed.{}", worse, better,
                     comparison.changed.size() - worse - better, comparison.unchanged, comparison.added.size(),
                     comparison.removed.size(),
                     answer.errors.empty() ? "" : " Some files could not be read, so this is incomplete.");
}

std::string diff_table(const DiffAnswer& answer, bool markdown) {
  const Comparison& comparison = answer.comparison;
  const Quote quote = markdown ? as_code_span : as_plain;
  const std::vector<std::string> old_origins = answer.before.origins();
  const std::vector<std::string> new_origins = answer.after.origins();
  Table table{{"Change", ">Waves", ">Resident", ">VGPRs", ">SGPRs", ">LDS", ">VGPR spills", ">SGPR spills", ">Scratch",
               "GPU", "Kernel", "From"}};
  std::size_t listed = 0;
  const auto first_of_list = [&](const auto& list) {
    listed += std::min(answer.shown, list.size());
    return std::span{list}.first(std::min(answer.shown, list.size()));
  };
  for (const KernelChange& change : first_of_list(comparison.changed)) {
    const std::string_view otherwise = change.improved ? "better" : "changed";
    add_diff_row(table, change.worse.empty() ? otherwise : "WORSE", change.before, answer.after.rows[change.new_index],
                 new_origins[change.new_index], quote);
  }
  for (const std::size_t i : first_of_list(comparison.added))
    add_diff_row(table, "added", answer.after.rows[i], answer.after.rows[i], new_origins[i], quote);
  for (const std::size_t i : first_of_list(comparison.removed))
    add_diff_row(table, "removed", answer.before.rows[i], answer.before.rows[i], old_origins[i], quote);
  if (listed == 0) return "";
  table.without_empty_columns();
  const std::size_t more = comparison.changed.size() + comparison.added.size() + comparison.removed.size() - listed;
  return "\n" + (markdown ? table.markdown() : table.text()) +
         (more == 0 ? "" : fmt::format("\n{} more are not shown (--all lists them).\n", more));
}

}  // namespace

std::string text_report(const DiffAnswer& answer, Style style) {
  return style.headline(diff_summary(answer)) + "\n" + diff_table(answer, false);
}

std::string markdown_report(const DiffAnswer& answer) {
  return "**" + diff_summary(answer) + "**\n" + diff_table(answer, true);
}

}  // namespace regbudget::tool
