// A MIR function as a Listing.
#pragma once

#include "formats/mir/documents.hpp"
#include "model/listing.hpp"

namespace regbudget::tool::mir {

struct MachineFunction {
  Listing listing;
  // It writes general registers by name, and nothing says that it still awaits allocation.
  bool looks_allocated = false;
};

MachineFunction read_function(const FunctionText& text, const IrModule& module);

Compilation read_compilation(const FunctionText& text, const IrModule& module);

}  // namespace regbudget::tool::mir
