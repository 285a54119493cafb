// A MIR function as a library Function, with the way back to its text.
#pragma once

#include <regbudget/analysis/function.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "readers/mir/documents.hpp"

namespace regbudget::tool::mir {

struct BlockSource {
  // The N of bb.N.
  std::uint32_t number = 0;
  // The IR block that it came from, or empty.
  std::string ir_name;
};

struct InstructionSource {
  std::uint32_t line = 0;
  std::string_view text;
};

struct ValueSource {
  std::string_view name;
  std::string_view register_class;
};

// Each list is indexed by the library's ids.
struct Sources {
  std::vector<BlockSource> blocks;
  std::vector<InstructionSource> instructions;
  std::vector<ValueSource> values;
  // It writes general registers by name, and nothing says that it still awaits allocation.
  bool looks_allocated = false;
};

struct MachineFunction {
  Function function;
  Sources sources;
};

MachineFunction read_function(const FunctionText& text);

}  // namespace regbudget::tool::mir
