// Phrases that the reports on listings share.
#pragma once

#include "answers/listings/function_heading.hpp"
#include "answers/listings/source_pressure.hpp"
#include "render/layout.hpp"

namespace regbudget::tool {

// The function's name and target, and how far its figures can be trusted.
std::string title_line(const FunctionHeading& heading, Style style);
// The peaks against the budget, and what is over it, if anything.
std::string peak_line(const Budget& budget, const Demand& needed, std::string_view before_waves = "");
// Why the footprint is above what any instruction needs, if it is.
std::string banks_line(const Demand& needed);
std::string excess_line(const Demand& needed, Style style);
// What the allocator will do.
std::string outcome_lines(const FunctionHeading& heading, Style style);
// The peaks against the budget, or against what is allocated.
std::string counts_line(const FunctionHeading& heading);
// Whom it calls, and which of those sets its count.
std::string call_lines(const FunctionHeading& heading);
// All of those.
std::string heading_lines(const FunctionHeading& heading, Style style);
// What gains a wave, and the attribute that would force it.
std::string remedy_lines(const FunctionHeading& heading, Style style);
std::string forcing_lines(const FunctionHeading& heading, Style style);
// Which flag adds source lines, if they are missing.
std::string debug_hint(const FunctionHeading& heading);
// "gemm.cl:20", "near gemm.cl:20", or empty.
std::string source_words(const NamedPlace& place);
// "the loop at gemm.cl:20", or "the loop at bb.2".
std::string loop_words(const NamedLoop& loop);
// "3 stores and 1 reload".
std::string spill_words(const SpillCounts& counts);
// `table` with the text of `lines[i]` under its row i.
std::string with_source_lines(const Table& table, const std::vector<const std::vector<SourceLine>*>& lines);
// A function's name for one line of a table, with its file if that is needed.
std::string name_words(const FunctionHeading& heading);
// The line above a table of only the worst functions.
std::string summary_line(std::size_t shown, std::size_t total, Style style);
// "line 12, bb.2 (loop bb.2, depth 1), gemm.cl:20".
std::string place_words(const NamedPlace& place);
// The largest groups, as a table.
std::string group_lines(const std::vector<ValueGroup>& groups, std::size_t rows = 6);
std::string without_tabs(std::string_view text);
// "SGPRs", "VGPRs".
std::string_view kind_words(PeakKind kind);

// One row for each of the worst functions of a long list.
std::string summary_lines(const std::vector<std::pair<const FunctionHeading*, const NamedPeak*>>& worst,
                          std::size_t total, Style style);

// Each function's report, with a blank line between them.
template <class Function, class Report>
std::string joined_reports(const std::vector<Function>& functions, Report report) {
  std::string text;
  for (const Function& function : functions) text += (text.empty() ? "" : "\n") + report(function);
  return text;
}

}  // namespace regbudget::tool
