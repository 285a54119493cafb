// On gfx125x, s_set_vgpr_msb gives the upper bits of the VGPRs that follow: two bits for each of three sources, and two
// for the result. LLVM prints the whole numbers in comments, but goes down the text to work them out, and takes the
// bits to be 0 after each branch. Compilers keep to that, and people need not.
#pragma once

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

// Follows the bits along the branches, and corrects the VGPRs that LLVM misread. Notes each that stays unknown.
void follow_vgpr_msb(Code& code);

}  // namespace regbudget::tool::isa
