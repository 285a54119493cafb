// A finished function as a Listing.
#pragma once

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

// Its values are live ranges, one register wide. It leaves the compilation empty.
Listing read_function(const FunctionText& text, const Document& document, const KernelFacts& kernel);

}  // namespace regbudget::tool::isa
