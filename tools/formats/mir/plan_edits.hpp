// A plan as changes to the text of its MIR file.
#pragma once

#include <regbudget/analysis/rewrite.hpp>

#include "formats/mir/documents.hpp"
#include "model/listing.hpp"
#include "support/edits.hpp"

namespace regbudget::tool::mir {

// A MIR function, what was read from it, and what a plan makes of that.
struct PlannedFunction {
  const FunctionText* text;
  const Legend* legend;
  const Function* function;
  const Rewrite* rewrite;
};

// The name of every value of the rewrite. Copies get numbers that the function does not use.
std::vector<std::string> value_names(const PlannedFunction& planned);

void add_plan_edits(const PlannedFunction& planned, std::string_view line_end, std::vector<Edit>& edits);

}  // namespace regbudget::tool::mir
