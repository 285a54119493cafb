#include "formats/isa/code.hpp"

#include <utility>

#include "formats/isa/branches.hpp"
#include "formats/isa/calls.hpp"
#include "formats/isa/directives.hpp"
#include "formats/isa/positions.hpp"
#include "formats/isa/spills.hpp"
#include "formats/isa/subroutines.hpp"
#include "formats/isa/vgpr_msb.hpp"
#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

// At most 32 user SGPRs, then the workgroup's ids, its size and the scratch offset; and the three ids of a thread.
constexpr Register launch_sgprs = 37;
constexpr Register launch_vgprs = 3;
// In bytes, and rather too few.
constexpr std::size_t usual_line = 24;

class CodeReader {
 public:
  CodeReader(const Document& document, const KernelFacts& kernel)
      : document_(&document),
        kernel_(kernel),
        positions_(document, code_.legend),
        spills_(kernel),
        branches_(kernel),
        calls_(kernel) {}

  Code read(const FunctionText& text) {
    code_.legend.name = text.name;
    code_.legend.marks_spills = document_->is_compiled;
    code_.legend.line = text.line;
    code_.legend.stage = Stage::final;
    code_.steps.reserve(std::min(text.body.size() / usual_line, limit::instructions));
    add_step({.opcode = "(entry)", .line = text.line}).writes_on_demand = true;
    add_writes(0, kernel_.is_started_by_hardware ? launch_sgprs : first_vgpr);
    add_writes(first_vgpr, kernel_.is_started_by_hardware ? launch_vgprs : register_count - first_vgpr);
    StatementReader reader{text.body, text.line};
    Statement statement;
    try {
      while (reader.next(statement)) add(statement);
    } catch (const LineError&) {
      throw;
    } catch (const BadInput& error) {
      throw LineError{document_->own_line(statement.line), error.what()};
    }
    if (!has_ended_) doubt(statement.line, "the code has no end, so the file may be cut short");
    add_step({.line = statement.line});
    branches_.finish(code_);
    code_.legend.calls.returns = calls_.returns();
    spills_.finish(code_);
    inline_subroutines(code_);
    calls_.finish(code_);
    follow_vgpr_msb(code_);
    for (const Step& step : code_.steps) {
      if (step.is_indirect)
        doubt(step.listed.line, "the branch is indirect, so what is live at its target is left out");
    }
    if (!document_->own_lines.empty()) use_own_lines();
    std::ranges::stable_sort(code_.legend.doubts, {}, &Doubt::line);
    return std::move(code_);
  }

 private:
  void doubt(std::uint32_t line, std::string reason) { code_.legend.doubts.push_back({line, std::move(reason)}); }

  void use_own_lines() {
    code_.legend.line = document_->own_line(code_.legend.line);
    for (Step& step : code_.steps) step.listed.line = document_->own_line(step.listed.line);
    for (Doubt& one : code_.legend.doubts) one.line = document_->own_line(one.line);
  }

  Step& add_step(ListedInstruction listed) {
    if (code_.steps.size() == limit::instructions) refuse("more than {} instructions", limit::instructions);
    if (code_.touches.size() > limit::operands) refuse("more than {} operands in one function", limit::operands);
    return code_.steps.emplace_back(Step{
        .listed = listed, .first_touch = size_of(code_.touches), .block_number = std::exchange(block_number_, none)});
  }

  void add_writes(Register first, Register count) {
    for (Register i = 0; i < count; ++i) code_.touches.push_back({static_cast<Register>(first + i), 0, both_halves});
  }

  void add(const Statement& statement) {
    is_dumped_ = is_dumped_ || statement.is_dumped;
    if (!statement.label.empty()) add_label(statement.label);
    if (statement.code.empty()) {
      if (statement.label.empty()) add_comment(statement);
    } else if (statement.word == ".loc") {
      position_ = positions_.of_directive(statement);
    } else if (statement.word.starts_with('.')) {
      add_directive(statement);
    } else if (is_instruction(statement)) {
      add_instruction(statement);
    } else if (contains(statement.code, "R_AMDGPU")) {
      calls_.add_relocation(statement);
    } else if (!has_ended_ && !statement.rest().starts_with('=')) {
      doubt(statement.line, fmt::format("'{}' is no instruction, and is left out", statement.code.substr(0, 40)));
    }
  }

  void add_label(std::string_view label) {
    branches_.add_label(label, size_of(code_.steps));
    if (label.starts_with(".LBB")) block_number_ = leading_number(after(label, "_")).value_or(none);
  }

  void add_directive(const Statement& statement) {
    // The assembler has carried out all others, so these are words that the disassembler could not decode.
    if (has_ended_ || directive_of(statement) == Directive::inert) return;
    if (const auto address = statement.address()) branches_.add_address(*address, size_of(code_.steps));
    doubt(statement.line, "an instruction is given only by its bytes, and is left out");
  }

  void add_comment(const Statement& statement) {
    std::string_view comment = statement.comment;
    if (consume(comment, "%bb.")) {
      block_number_ = leading_number(comment).value_or(none);
    } else if (consume(comment, "implicit-def:")) {
      add_step({.opcode = "(undefined)", .line = statement.line}).writes_on_demand = true;
      for (const Register number : llvm_registers(comment)) add_writes(number, 1);
    } else if (consume(comment, "DEBUG_VALUE: ")) {
      add_variable(comment);
    } else if (is_dumped_ && !comment.empty() && is_digit(comment.back())) {
      if (const std::uint32_t found = positions_.of_chain(comment, statement.line); found != none) position_ = found;
    }
  }

  // "gemm:sum <- [DW_OP_...] $vgpr4_vgpr5". With DW_OP_stack_value, the variable is only computed from the register.
  void add_variable(std::string_view comment) {
    if (!contains(comment, "$") || contains(comment, "DW_OP_stack_value")) return;
    const std::vector<Register> numbers = llvm_registers(after(comment, " <- "));
    const std::uint32_t next = size_of(code_.steps);
    // The scheduler leaves some of these comments behind, beside a register that holds something else.
    const auto is_fresh = [&](Register number) { return writers_[number] == 0 || writers_[number] + 1 == next; };
    if (block_number_ == none && std::ranges::none_of(numbers, is_fresh)) return;
    const std::string_view scoped = comment.substr(0, comment.find(" <- "));
    for (const Register number : numbers) code_.namings.push_back({next, number, scoped.substr(scoped.rfind(':') + 1)});
  }

  void add_instruction(const Statement& statement) {
    parse_operation(statement.code, document_->symbols, statement.line, operation_);
    const Family& family = operation_.family;
    if (const auto address = statement.address()) branches_.add_address(*address, size_of(code_.steps));
    if (statement.is_padding() && has_ended_) return;
    if (!family.is_known)
      doubt(statement.line, fmt::format("{} is unknown, and is taken to write its first operand", statement.word));
    if (family.is(Fact::indexed))
      doubt(statement.line, fmt::format("{} chooses registers that no operand names", statement.word));
    if (operation_.is_unresolved) doubt(statement.line, "a register's number cannot be worked out, and is left out");

    Step& step = add_step({statement.code, statement.word, statement.line, position_});
    step.control = family.control;
    step.listed.is_call = family.control == Control::call;
    code_.legend.uses_lds = code_.legend.uses_lds || family.is(Fact::accesses_lds);
    step.mask = mask_change(operation_);
    code_.touches.insert(code_.touches.end(), operation_.touches.begin(), operation_.touches.end());
    for (const Touch& touch : operation_.touches) {
      if (touch.writes != 0) writers_[touch.number] = size_of(code_.steps) - 1;
    }
    spills_.add(operation_, statement.comment, size_of(code_.steps) - 1);
    step.callee = calls_.add(operation_, statement);
    branches_.add(operation_, statement, size_of(code_.steps) - 1);
    step.printed_msb = printed_msb_;
    // The upper byte only records the bits from before.
    if (operation_.mnemonic == "s_set_vgpr_msb")
      step.sets_msb = printed_msb_ = static_cast<std::uint8_t>(parse_integer(operation_.operands[0]).value_or(0));
    if (family.control == Control::branch || !falls_through(family.control)) printed_msb_ = 0;
    if (family.control == Control::call) {
      // A callee may leave any other register alone, and the compiler then keeps values there.
      add_step({.opcode = "(result)", .line = statement.line, .position = position_}).writes_on_demand = true;
      add_writes(first_vgpr, 1);
    }
    has_ended_ = !falls_through(family.control);
  }

  const Document* document_;
  KernelFacts kernel_;
  Code code_;
  Positions positions_;
  SpillFinder spills_;
  Operation operation_;
  Branches branches_;
  CallFinder calls_;
  std::uint8_t printed_msb_ = 0;
  // The last step that wrote each register.
  std::array<std::uint32_t, register_count> writers_{};
  std::uint32_t position_ = none;
  std::uint32_t block_number_ = none;
  bool is_dumped_ = false;
  // Control does not go on after the last instruction.
  bool has_ended_ = false;
};

}  // namespace

Code read_code(const FunctionText& text, const Document& document, const KernelFacts& kernel) {
  return CodeReader{document, kernel}.read(text);
}

}  // namespace regbudget::tool::isa
