// A MIR function in the terms of the library and of the reports.
#pragma once

#include "formats/mir/machine_function.hpp"
#include "model/listing.hpp"

namespace regbudget::tool::mir {

// The registers that a function of the library has. Its blocks, instructions and virtual values have the same ids in
// all.
enum class Operands : std::uint8_t {
  all_virtual,
  virtual_vectors,
  // Each physical vector register is a further value, which is fixed there.
  all_vectors
};

Function lower(const MachineFunction& machine, Operands wanted);

Listing listing_of(const MachineFunction& machine, const IrModule& module);

// It writes general registers by name, and nothing says that it still awaits allocation.
bool looks_allocated(const MachineFunction& machine);

Compilation read_compilation(const FunctionText& text, const IrModule& module);

}  // namespace regbudget::tool::mir
