#include "formats/isa/code.hpp"

#include "formats/isa/positions.hpp"
#include "formats/isa/spills.hpp"
#include "support/bad_input.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::isa {
namespace {

// At most 32 user SGPRs, then the workgroup's ids, its size and the scratch offset; and the three ids of a thread.
constexpr Register launch_sgprs = 37;
constexpr Register launch_vgprs = 3;
// The calling convention returns results in these.
constexpr Register result_vgprs = 32;
constexpr Register return_address = 30;

// A place that a branch names, by a label or by its address.
struct Destination {
  std::string_view label{};
  Maybe<std::uint64_t> address{};
};

class CodeReader {
 public:
  CodeReader(const Document& document, const KernelFacts& kernel)
      : document_(&document), kernel_(kernel), positions_(document, code_.legend), spills_(kernel) {}

  Code read(const FunctionText& text) {
    code_.legend.name = text.name;
    code_.legend.line = text.line;
    code_.legend.stage = Stage::final;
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
      throw LineError{statement.line, error.what()};
    }
    if (!has_ended_) doubt(statement.line, "the code has no end, so the file may be cut short");
    add_step({.line = statement.line});
    for (const auto& [step, destination] : branches_) resolve(code_.steps[step], destination);
    spills_.finish(code_);
    return std::move(code_);
  }

 private:
  void doubt(std::uint32_t line, std::string reason) { code_.legend.doubts.push_back({line, std::move(reason)}); }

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
    } else if (document_->is_instruction(statement)) {
      add_instruction(statement);
    } else if (!has_ended_ && !statement.rest().starts_with('=') && !contains(statement.code, "R_AMDGPU")) {
      doubt(statement.line, fmt::format("'{}' is no instruction, and is left out", statement.code.substr(0, 40)));
    }
  }

  void add_label(std::string_view label) {
    labels_.try_emplace(label, size_of(code_.steps));
    if (label.starts_with(".LBB")) block_number_ = leading_number(after(label, "_")).value_or(none);
  }

  void add_directive(const Statement& statement) {
    const std::string_view word = statement.word;
    if (starts_with_any(word, {".if", ".rept", ".irp", ".include"})) {
      doubt(statement.line, fmt::format("{} is not carried out; assemble the file and give the object", word));
    } else if (!has_ended_ && is_one_of(word, {".long", ".int", ".byte", ".short", ".quad"})) {
      doubt(statement.line, "an instruction is given only by its bytes, and is left out");
    }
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
    const bool is_padding = statement.is_padding();
    const Maybe<std::uint64_t> address = statement.address();
    if (address) addresses_.emplace_back(*address, size_of(code_.steps));
    if (is_padding && has_ended_) return;
    if (document_->macros.contains(statement.word)) {
      doubt(statement.line,
            fmt::format("the macro {} is left out; assemble the file and give the object", statement.word));
      return;
    }
    if (!family.is_known)
      doubt(statement.line, fmt::format("{} is unknown, and is taken to write its first operand", statement.word));
    if (family.is_indexed)
      doubt(statement.line, fmt::format("{} chooses registers that no operand names", statement.word));
    if (operation_.is_unresolved) doubt(statement.line, "a register's number cannot be worked out, and is left out");

    Step& step = add_step({statement.code, statement.word, statement.line, position_});
    step.control = family.control;
    step.mask = mask_change(operation_);
    code_.touches.insert(code_.touches.end(), operation_.touches.begin(), operation_.touches.end());
    for (const Touch& touch : operation_.touches) {
      if (touch.writes != 0) writers_[touch.number] = size_of(code_.steps) - 1;
    }
    spills_.add(operation_, statement.comment, size_of(code_.steps) - 1);
    follow_control(statement, address);
    has_ended_ = !falls_through(family.control);
  }

  void follow_control(const Statement& statement, Maybe<std::uint64_t> address) {
    const std::uint32_t index = size_of(code_.steps) - 1;
    switch (operation_.family.control) {
      case Control::branch:
      case Control::jump: {
        // The operand counts words from the next instruction, in 16 bits.
        const std::string_view operand = trim(statement.code.substr(statement.code.find_last_of(", \t") + 1));
        const Maybe<std::int32_t> words = evaluate(operand, {}, 0);
        Destination destination{operand};
        if (address && words) {
          destination.address =
              *address + 4 + static_cast<std::uint64_t>(4 * std::int64_t{static_cast<std::int16_t>(*words)});
        }
        branches_.emplace_back(index, destination);
        break;
      }
      case Control::get_pc:
        if (!operation_.touches.empty()) far_ = FarJump{index, address};
        break;
      case Control::set_pc: set_pc(index); break;
      case Control::call:
        code_.legend.has_calls = true;
        add_step({.opcode = "(result)", .line = statement.line, .position = position_}).writes_on_demand = true;
        add_writes(first_vgpr, result_vgprs);
        far_ = {};
        break;
      case Control::next:
        if (far_ && operation_.mnemonic.starts_with("s_add")) add_distance(statement.code);
        break;
      case Control::end: break;
    }
  }

  // A branch beyond 16 bits adds its distance to what s_getpc gave.
  void add_distance(std::string_view code) {
    if (far_->destination) return;
    const std::string_view distance = trim(code.substr(code.rfind(',') + 1));
    Destination destination{leading_name(distance.substr(distance.starts_with('(') ? 1 : 0))};
    if (const Maybe<std::int32_t> bytes = evaluate(distance, {}, 0); bytes && far_->address)
      destination.address = *far_->address + 4 + static_cast<std::uint64_t>(std::int64_t{*bytes});
    far_->destination = destination;
  }

  void set_pc(std::uint32_t index) {
    constexpr std::uint32_t longest_sequence = 12;
    const std::vector<Touch>& source = operation_.touches;
    if (far_ && far_->destination && index - far_->step <= longest_sequence && !source.empty() &&
        code_.touches_of(far_->step).front().number == source.front().number) {
      branches_.emplace_back(index, *far_->destination);
    } else if (kernel_.is_started_by_hardware || source.empty() || source.front().number != return_address) {
      doubt(code_.steps[index].listed.line, "the branch is indirect, so what is live at its target is left out");
    }
  }

  void resolve(Step& step, const Destination& destination) {
    if (destination.address) {
      const auto found = std::ranges::lower_bound(addresses_, std::pair{*destination.address, 0U});
      if (found != addresses_.end() && found->first == *destination.address) step.target = found->second;
    } else if (const auto found = labels_.find(destination.label); found != labels_.end()) {
      step.target = found->second;
    }
    if (step.target != none) return;
    if (step.control == Control::set_pc) {
      code_.legend.has_calls = true;
    } else {
      doubt(step.listed.line, "the branch's target is not in the function, so what is live there is left out");
    }
  }

  struct FarJump {
    std::uint32_t step;
    Maybe<std::uint64_t> address;
    Maybe<Destination> destination{};
  };

  const Document* document_;
  KernelFacts kernel_;
  Code code_;
  Positions positions_;
  SpillFinder spills_;
  Operation operation_;
  std::unordered_map<std::string_view, std::uint32_t> labels_;
  std::vector<std::pair<std::uint64_t, std::uint32_t>> addresses_;
  std::vector<std::pair<std::uint32_t, Destination>> branches_;
  std::optional<FarJump> far_;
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
