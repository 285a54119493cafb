// Pieces that the reports on MIR share.
#pragma once

#include "commands/mir_input.hpp"

namespace regbudget::tool {

// The function's name and target.
std::string title_line(const AnalyzedFunction& function);
// The peaks against the budget, and what is over it, if anything.
std::string peak_line(const Budget& budget, const Demand& needed);
std::string excess_line(const Excess& over);
// Both of those, and what must go to gain a wave.
std::string demand_lines(const Target& target, const Budget& budget, const Demand& needed);
// "line 12, bb.2 (loop bb.2, depth 1), gemm.cl:20".
std::string place_words(const AnalyzedFunction& function, const Place& place);
// The values of a peak, grouped by what defines them, largest first.
std::string contributor_lines(const AnalyzedFunction& function, const std::vector<PeakValue>& values);
// "SGPRs", "VGPRs".
std::string_view kind_words(PeakKind kind);

// "name", "demangled" and "target".
Json function_json(const AnalyzedFunction& function);
Json place_json(const AnalyzedFunction& function, const Place& place);
Json peak_json(const AnalyzedFunction& function, const Peak& peak);

}  // namespace regbudget::tool
