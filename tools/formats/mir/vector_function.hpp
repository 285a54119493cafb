// The part of a MIR function that an assignment of vector registers is about.
#pragma once

#include <regbudget/analysis/assignment.hpp>

#include "formats/mir/documents.hpp"
#include "model/listing.hpp"

namespace regbudget::tool::mir {

// `function` with the same ids, but with no operand that is an SGPR. With `with_physical`, each vector register that
// the text names is a further value, fixed there, and an argument if it is live into the first block. That needs a
// function in which `find_obstacle` finds nothing.
Function vector_function(const FunctionText& text, const Legend& legend, const Function& function, bool with_physical);

}  // namespace regbudget::tool::mir
