// `diff` for a terminal and for a pull request. The two differ only in how they quote.
#include <algorithm>

#include "render/kernels/kernels.hpp"
#include "render/listings/words.hpp"
#include "support/text.hpp"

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

std::string scratch_change(const Kernel& was, const Kernel& now) {
  return scratch_cell(was) == scratch_cell(now) ? scratch_cell(now) : scratch_cell(was) + " -> " + scratch_cell(now);
}

std::string_view verdict_word(const KernelChange& change) {
  if (change.has(Trend::worse)) return "WORSE";
  if (change.has(Trend::unjudged)) return "unknown";
  return change.has(Trend::better) ? "better" : "changed";
}

void add_diff_row(Table& table, std::string_view verdict, const KernelRow& was, const KernelRow& now,
                  const std::string& origin, Quote quote) {
  const auto both = [&](const std::string& a, const std::string& b) {
    return a == b ? quote(b) : quote(a) + " -> " + quote(b);
  };
  const auto lds = [](const KernelRow& row) {
    return row.lds() ? saturate(std::uint64_t{*row.lds()} + row.dynamic_lds.value_or(0)) : MaybeNumber{};
  };
  const auto guarded = [&](Guarded figure) {
    const Shift one = shift(figure, standing_of(was), standing_of(now));
    return figure == Guarded::scratch ? scratch_change(*was.kernel, *now.kernel) : change_cell(one.was, one.now);
  };
  table.add(verdict, guarded(Guarded::waves), guarded(Guarded::resident_waves),
            change_cell(was.total_vgprs, now.total_vgprs), change_cell(was.kernel->sgprs, now.kernel->sgprs),
            change_cell(lds(was), lds(now)), guarded(Guarded::vgpr_spills), guarded(Guarded::sgpr_spills),
            guarded(Guarded::scratch), both(was.kernel->target, now.kernel->target),
            both(kernel_words(was.kernel->name), kernel_words(now.kernel->name)), quote(origin));
}

std::string diff_summary(const DiffAnswer& answer) {
  const Comparison& comparison = answer.comparison;
  const auto count = [&](std::string_view word) { return std::ranges::count(comparison.changed, word, verdict_word); };
  return fmt::format("{} worse, {}{} better, {} changed otherwise, {} unchanged, {} added, {} removed.{}",
                     count("WORSE"), count("unknown") == 0 ? "" : fmt::format("{} not judged, ", count("unknown")),
                     count("better"), count("changed"), comparison.unchanged, comparison.added.size(),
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
    add_diff_row(table, verdict_word(change), answer.before.rows[change.old_index], answer.after.rows[change.new_index],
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

std::string loop_cost_words(const Maybe<SpillCounts>& counts) {
  if (!counts) return "unknown";
  return *counts == SpillCounts{} ? "none" : spill_words(*counts);
}

std::string source_sections(const DiffAnswer& answer, bool markdown) {
  const Quote quote = markdown ? as_code_span : as_plain;
  std::string text;
  for (std::size_t i = 0; i < answer.sources.size(); ++i) {
    const SourceChange& change = answer.sources[i];
    const Kernel& kernel = *answer.after.rows[answer.comparison.changed[i].new_index].kernel;
    text += fmt::format("\n{} on {}. Spills and copies in loops: {} before, and {} now.\n",
                        quote(kernel_words(kernel.name)), quote(kernel.target), loop_cost_words(change.loops_before),
                        loop_cost_words(change.loops_after));
    if (!change.obstacle.empty()) text += quote(change.obstacle) + ".\n";
    if (change.gains.empty()) continue;
    Table table{{">VGPRs at the peak", "Made at", "Source"}};
    for (const auto& [source, before, after] : change.gains) {
      table.add(change_cell(before, after), quote(fmt::format("{}:{}", file_name(source.file), source.line)),
                quote(without_tabs(trim(source.text.value_or("")))));
    }
    table.without_empty_columns();
    text += markdown ? "\n" + table.markdown() : table.text("  ");
  }
  return text;
}

}  // namespace

std::string text_report(const DiffAnswer& answer, Style style) {
  return style.headline(diff_summary(answer)) + "\n" + diff_table(answer, false) + source_sections(answer, false);
}

std::string markdown_report(const DiffAnswer& answer) {
  return "**" + diff_summary(answer) + "**\n" + diff_table(answer, true) + source_sections(answer, true);
}

}  // namespace regbudget::tool
