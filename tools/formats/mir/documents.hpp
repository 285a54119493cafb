// The YAML frame of a MIR file. It is read by line: a YAML library alone would take longer than the whole analysis.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/mir/ir_module.hpp"
#include "support/bad_input.hpp"
#include "support/text.hpp"

namespace regbudget::tool::mir {

struct FunctionText {
  std::string name;
  // The text under these keys.
  std::string_view registers;
  std::string_view live_ins;
  std::string_view frame;
  std::string_view stack;
  std::string_view info;
  std::string_view body;
  // The line of `name:`, and of `body:`.
  std::uint32_t line = 0;
  std::uint32_t body_line = 0;
  Maybe<bool> no_virtual_registers;
  bool says_ssa = false;
};

struct Documents {
  // All of the file, but for the scheduler's graph that Triton puts after its dump.
  std::string_view text;
  // That graph, if there is one. The MIR is then from before the scheduler.
  Maybe<std::string_view> scheduler_graph;
  IrModule module;
  std::vector<FunctionText> functions;
  // Why the file looks cut short, or empty.
  std::string warning;
};

// Refuses text that is no MIR for AMDGPU. The result points into `text`.
Documents split_documents(std::string_view text);

}  // namespace regbudget::tool::mir
