// A function of MIR in memory, with all its operands. It is parsed once, edited by any number of passes, and printed
// once. What no pass touched is printed as it was written.
#pragma once

#include <array>
#include <deque>
#include <span>

#include "formats/mir/documents.hpp"
#include "formats/opcodes.hpp"
#include "support/numbers.hpp"

namespace regbudget::tool::mir {

struct MachineOperand {
  // An annotation is a `debug-instr-number` or an `mmra`.
  enum class Sort : std::uint8_t { virtual_register, physical_register, block, annotation, other };
  enum class State : std::uint8_t { as_written, changed, dropped };

  // As it was written: a register from its flags to its type, and an annotation with the comma before it.
  std::string_view whole{};
  // A register's name without its sigil, a block's number, or the text of any other operand.
  std::string_view name{};
  std::string_view subregister{};
  std::string_view register_class{};
  // Of a virtual register: an index into the function's values. A debug instruction may name one that there is not.
  std::uint32_t value = none;
  Sort sort = Sort::other;
  State state = State::as_written;
  bool is_def = false;
  // It stands before the opcode.
  bool leads = false;
  bool implicit = false;
  bool internal = false;
  bool dead = false;
  bool killed = false;
  bool undef = false;
  bool early_clobber = false;
  bool renamable = false;
  // A type or a tie follows it, in brackets.
  bool has_suffix = false;

  [[nodiscard]] bool is_virtual() const { return sort == Sort::virtual_register; }
  [[nodiscard]] bool is_physical() const { return sort == Sort::physical_register; }

  // For a register, whose members are then what is printed.
  MachineOperand& change() {
    state = State::changed;
    return *this;
  }
};

// In LLVM's order. They follow `implicit`, `implicit-def` or `def`.
using RegisterFlag = std::pair<std::string_view, bool MachineOperand::*>;
inline constexpr auto register_flags = std::to_array<RegisterFlag>({{"internal", &MachineOperand::internal},
                                                                    {"dead", &MachineOperand::dead},
                                                                    {"killed", &MachineOperand::killed},
                                                                    {"undef", &MachineOperand::undef},
                                                                    {"early-clobber", &MachineOperand::early_clobber},
                                                                    {"renamable", &MachineOperand::renamable}});

struct BodyLine {
  // `other` stands for any run of lines that no pass reads: blanks, comments, live-ins and padding.
  enum class Sort : std::uint8_t { block, successors, instruction, bundle_end, other };

  std::string_view whole{};
  // Without the blanks around it, and after "bb." or "successors:" for those sorts.
  std::string_view text{};
  std::uint32_t number = 0;
  Sort sort = Sort::other;
  // An instruction after the first of a bundle.
  bool bundled = false;
  bool opens_bundle = false;
  Family family{};
  std::uint32_t first_operand = 0;
  std::uint32_t operand_count = 0;
  std::string_view flags{};
  std::string_view opcode{};
  // What follows "debug-location ", and what follows "::".
  std::string_view debug_location{};
  std::string_view memory{};

  [[nodiscard]] std::string_view indent() const { return {start_of(whole), start_of(trim(whole))}; }
  [[nodiscard]] bool is_instruction() const { return sort == Sort::instruction; }
  // It counts for the registers, as a debug instruction does not.
  [[nodiscard]] bool is_code() const { return is_instruction() && (opens_bundle || !family.is(Fact::debug)); }
  // It starts one of the library's instructions, of which a bundle is one.
  [[nodiscard]] bool starts_instruction() const { return is_code() && !bundled; }
};

struct VirtualRegister {
  // Without its sigil.
  std::string_view name;
  std::string_view register_class{};
  // The line that first names it.
  std::uint32_t line = 0;
};

class MachineFunction {
 public:
  // Checks the syntax, and refuses with a LineError. `text` must outlive it.
  MachineFunction(const FunctionText& text, std::string_view line_end);
  // Its lines and operands may point into it.
  MachineFunction(const MachineFunction&) = delete;
  MachineFunction& operator=(const MachineFunction&) = delete;
  ~MachineFunction() = default;

  [[nodiscard]] const FunctionText& text() const { return *text_; }
  [[nodiscard]] std::string_view line_end() const { return line_end_; }

  [[nodiscard]] std::span<MachineOperand> operands(const BodyLine& line) {
    return std::span{operands_}.subspan(line.first_operand, line.operand_count);
  }
  [[nodiscard]] std::span<const MachineOperand> operands(const BodyLine& line) const {
    return std::span{operands_}.subspan(line.first_operand, line.operand_count);
  }

  // A COPY that names no further register but EXEC.
  [[nodiscard]] bool is_plain_copy(const BodyLine& line) const;
  // One more than any number that a virtual register has.
  [[nodiscard]] std::uint64_t unused_number() const;

  // A line like `line`, with operands of its own.
  BodyLine duplicate(const BodyLine& line);
  // Keeps a text for a line or an operand to point to.
  std::string_view keep(std::string text) { return kept_.emplace_back(std::move(text)); }

  // For a caller that will not print it. Fresh memory costs more than the analyses that can reuse this.
  void discard_body() {
    lines = std::vector<BodyLine>{};
    operands_ = std::vector<MachineOperand>{};
  }

  // What turns the file's text into that of the function as it is now.
  [[nodiscard]] std::vector<Edit> print() const;

  std::vector<BodyLine> lines;
  // In the order in which code first names them, which is that of the library's ids.
  std::vector<VirtualRegister> values;
  // The changes outside its body, to its keys and to the IR.
  std::vector<Edit> header_edits;

 private:
  [[nodiscard]] std::string printed(const BodyLine& line) const;

  const FunctionText* text_;
  std::string_view line_end_;
  std::vector<MachineOperand> operands_;
  std::deque<std::string> kept_;
  std::uint32_t largest_in_debug_ = 0;
};

// Calls `visit` on every line, and gives whatever that refuses the line's number.
template <class Visit>
void each_line(const MachineFunction& function, Visit visit) {
  for (const BodyLine& line : function.lines) {
    try {
      visit(line);
    } catch (const BadInput& error) {
      throw LineError{line.number, error.what()};
    }
  }
}

}  // namespace regbudget::tool::mir
