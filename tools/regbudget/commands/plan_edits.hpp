// A plan as changes to the text of its MIR file.
#pragma once

#include <regbudget/analysis/rewrite.hpp>

#include "commands/mir_input.hpp"
#include "render/output_file.hpp"

namespace regbudget::tool {

// The name, without its '%', of every value of `rewrite`. Copies get numbers that the function does not use.
std::vector<std::string> value_names(const AnalyzedFunction& function, const Rewrite& rewrite);

void add_plan_edits(const AnalyzedFunction& function, const Rewrite& rewrite, std::string_view line_end,
                    std::vector<Edit>& edits);

}  // namespace regbudget::tool
