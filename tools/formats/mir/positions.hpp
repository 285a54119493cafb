// The source positions of a MIR function, from the debug metadata of its module.
#pragma once

#include <unordered_map>

#include "formats/mir/ir_module.hpp"
#include "model/listing.hpp"

namespace regbudget::tool::mir {

class Positions {
 public:
  Positions(const IrModule& module, Legend& legend) : module_(&module), legend_(&legend) {}

  // The index in the legend of what the operand of a debug-location names, or none.
  std::uint32_t find(std::string_view location);

 private:
  std::uint32_t file_of(std::string_view location_node);

  const IrModule* module_;
  Legend* legend_;
  // By the address of the node's text.
  std::unordered_map<const char*, std::uint32_t> positions_;
  std::unordered_map<const char*, std::uint32_t> files_;
};

}  // namespace regbudget::tool::mir
