// What finished code and its calls show, for the advice and the heading of its report.
#pragma once

#include <regbudget/analysis/finished.hpp>

#include "answers/listings/function_heading.hpp"

namespace regbudget::tool {

// `whole` is the demand of all its instructions.
FinishedCode gather_evidence(const Analysis& analysis, const Demand& whole);
// Gives `heading` the callees, and the count of a function that has no descriptor because it is called.
void add_calls(const Analysis& analysis, FunctionHeading& heading);

}  // namespace regbudget::tool
