// The YAML frame of a MIR file. It is read by line: a YAML library alone would take longer than the whole analysis.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "formats/mir/instruction.hpp"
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
  IrModule module;
  std::vector<FunctionText> functions;
  // Why the file looks cut short, or empty.
  std::string warning;
};

// `text` without the scheduler's graph that Triton puts after its dump.
std::string_view without_graph(std::string_view text);

// Refuses text that is no MIR for AMDGPU. The result points into `text`.
Documents split_documents(std::string_view text);

// One line of a body that is neither blank nor a comment.
struct BodyLine {
  enum class Sort : std::uint8_t { block, successors, instruction, bundle_end };

  Sort sort = Sort::instruction;
  std::uint32_t number = 0;
  std::string_view indent;
  // After "bb." or "successors:" for those sorts.
  std::string_view text;
  // An instruction after the first of a bundle.
  bool bundled = false;
  InstructionText instruction;
};

// Reads a body line by line. The syntax of instructions and the nesting of bundles are checked.
class BodyReader {
 public:
  explicit BodyReader(const FunctionText& function) : rest_(function.body) { line_.number = function.body_line; }

  // Calls `visit` on every line, and gives whatever is refused on the way its line number.
  template <class Visit>
  void each_line(Visit visit) {
    try {
      while (advance()) visit(std::as_const(line_));
    } catch (const BadInput& error) {
      throw LineError{line_.number, error.what()};
    }
  }

 private:
  bool advance();

  std::string_view rest_;
  BodyLine line_;
  bool in_block_ = false;
  bool in_bundle_ = false;
};

}  // namespace regbudget::tool::mir
