// Which of a called function's spills only keep its caller's registers.
#pragma once

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

// What `mark_saves` needs to know of a step that has a spill kind.
struct Transfer {
  std::uint32_t step;
  // For a lane write or read, a number for its VGPR and lane; and otherwise none.
  std::uint32_t lane = none;
  // The lanes that are off take part too.
  bool is_whole_wave = false;
};

// Changes the kinds of such steps to `save` and `restore`. `transfers` are in order.
void mark_saves(Code& code, const std::vector<Transfer>& transfers);

}  // namespace regbudget::tool::isa
