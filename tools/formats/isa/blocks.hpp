// The blocks of a finished function, and the edges between them.
#pragma once

#include <regbudget/analysis/ir/control_flow.hpp>

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

struct Blocks {
  // The first step of each, and then the number of steps.
  std::vector<std::uint32_t> starts;
  // Pieces of one block of the listing, which the jumps of masked lanes have cut, share its number.
  std::vector<ListedBlock> listed;
  std::vector<Edge> edges;
};

Blocks find_blocks(const Code& code);

}  // namespace regbudget::tool::isa
