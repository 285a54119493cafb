// On gfx125x, s_set_vgpr_msb gives the upper bits of the VGPRs that follow. LLVM prints the whole numbers in comments,
// but goes down the text to work them out, and takes the bits to be 0 after each branch. Compilers keep to that.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

class VgprMsb {
 public:
  // Takes the steps in order.
  void add(const Operation& operation, std::uint32_t step);
  // Notes each branch after which the comments are wrong. The branches must have their targets.
  void finish(Code& code) const;

 private:
  [[nodiscard]] std::uint32_t printed_before(std::uint32_t step) const;
  [[nodiscard]] bool matters_at(Code& code, std::uint32_t step) const;

  // Each step after which LLVM takes the bits to be these.
  std::vector<std::pair<std::uint32_t, std::uint32_t>> changes_;
};

}  // namespace regbudget::tool::isa
