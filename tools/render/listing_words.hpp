// Phrases that the reports on listings share.
#pragma once

#include "answers/reported.hpp"
#include "render/layout.hpp"

namespace regbudget::tool {

// The function's name and target.
std::string title_line(const FunctionHeading& heading, Style style);
// The peaks against the budget, and what is over it, if anything.
std::string peak_line(const Budget& budget, const Demand& needed);
std::string excess_line(const Demand& needed, Style style);
// What the allocator will do.
std::string outcome_lines(const FunctionHeading& heading, Style style);
// All of those, and the advice.
std::string heading_lines(const FunctionHeading& heading, Style style);
// "line 12, bb.2 (loop bb.2, depth 1), gemm.cl:20".
std::string place_words(const ReportedPlace& place);
// The largest groups, as a table.
std::string group_lines(const std::vector<ValueGroup>& groups);
// "SGPRs", "VGPRs".
std::string_view kind_words(PeakKind kind);

// Each function's report, with a blank line between them.
template <class Function, class Report>
std::string joined_reports(const std::vector<Function>& functions, Report report) {
  std::string text;
  for (const Function& function : functions) text += (text.empty() ? "" : "\n") + report(function);
  return text;
}

}  // namespace regbudget::tool
