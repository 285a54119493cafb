// What a function's calls add to the heading of its report.
#pragma once

#include "answers/listings/function_heading.hpp"

namespace regbudget::tool {

// `outcome` is the worst spill that the code shows.
CallEvidence call_evidence(const Analysis& analysis, SpillOutcome outcome);
// `whole` with the registers that a called function takes, from which any step to more waves must start.
Demand as_taken(const Analysis& analysis, Demand whole);
// Gives `heading` the callees, and the count of a function that has no descriptor because it is called.
void add_calls(const Analysis& analysis, FunctionHeading& heading);

}  // namespace regbudget::tool
