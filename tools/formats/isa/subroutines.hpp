// Hand-written kernels call pieces of their own code, which return through the address that the call left in two SGPRs.
#pragma once

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

// Puts a copy of its subroutines after each call whose targets and returns are all known. Other calls stay calls.
void inline_subroutines(Code& code);

}  // namespace regbudget::tool::isa
