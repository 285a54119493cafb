#include "formats/mir/lowering.hpp"

#include <algorithm>
#include <map>
#include <regbudget/analysis/function_builder.hpp>
#include <regbudget/targets.hpp>
#include <set>
#include <unordered_map>
#include <utility>

#include "formats/mir/positions.hpp"
#include "formats/mir/registers.hpp"
#include "formats/purposes.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::mir {
namespace {

std::uint32_t block_number(std::string_view text) {
  const Maybe<std::uint32_t> number = leading_number(text);
  if (!number) refuse("expected a block's number at '{}'", text.substr(0, 24));
  return *number;
}

class Lowering {
 public:
  Lowering(const MachineFunction& machine, Operands wanted) : machine_(&machine), wanted_(wanted) {}

  Function build() && {
    builder_.reserve(size_of(machine_->values), size_of(machine_->lines), 3 * size_of(machine_->lines));
    numbers_.reserve(machine_->lines.size());
    add_values();
    // Branches name blocks that come later.
    for (const BodyLine& line : machine_->lines) {
      if (line.sort == BodyLine::Sort::block)
        ids_.try_emplace(leading_number(line.text).value_or(none), BlockId{size_of(ids_)});
      if (wanted_ == Operands::all_vectors && ids_.size() < 2 && line.sort == BodyLine::Sort::other)
        add_arguments(line.whole);
    }
    each_line(*machine_, [&](const BodyLine& line) {
      if (line.sort == BodyLine::Sort::block) start_block(line.text);
      if (line.sort == BodyLine::Sort::successors) read_successors(line.text);
      if (line.is_code()) read_instruction(line);
      if (line.sort == BodyLine::Sort::bundle_end) add_instruction();
    });
    end_block(false);
    Result<Function> function = builder_.build();
    if (function) return *std::move(function);
    const Error& error = function.error();
    const bool names_value = error.value && *error.value < machine_->values.size();
    throw LineError{error.instruction ? numbers_[*error.instruction] : machine_->text().line,
                    fmt::format("{}{}{}", describe(error.code), names_value ? ": %" : "",
                                names_value ? machine_->values[*error.value].name : "")};
  }

 private:
  void add_values() {
    is_scalar_.reserve(machine_->values.size());
    // Neighbours mostly have one class.
    std::string_view last_class;
    Value value;
    for (const auto& [name, register_class, line] : machine_->values) {
      try {
        if (register_class.empty()) refuse("it has no register class");
        if (std::exchange(last_class, register_class) != register_class) value = parse_class(register_class);
        is_scalar_.push_back(value.kind == RegisterKind::sgpr);
        builder_.add_value(value);
      } catch (const BadInput& error) {
        throw LineError{line, fmt::format("%{}: {}", name, error.what())};
      }
    }
  }

  // The physical registers that are live into the first block.
  void add_arguments(std::string_view lines) {
    while (!lines.empty()) {
      std::string_view line = trim(before_any(take_line(lines), ";"));
      if (!consume(line, "liveins:")) continue;
      for (line = after(line, "$"); !line.empty(); line = after(line, "$")) {
        for (const Register unit : parse_vector_name(before_any(line, ",: \t"))) fixed_value(unit, true);
      }
    }
  }

  ValueId fixed_value(Register unit, bool is_argument) {
    const auto [entry, is_new] = fixed_.try_emplace({unit.kind, unit.first});
    if (is_new) entry->second = builder_.add_value({.kind = unit.kind, .argument = is_argument, .fixed = unit.first});
    return entry->second;
  }

  [[nodiscard]] BlockId block_id(std::string_view text) const {
    const auto found = ids_.find(block_number(text));
    if (found == ids_.end()) refuse("there is no bb.{}", block_number(text));
    return found->second;
  }

  void start_block(std::string_view header) {
    end_block(true);
    block_ = builder_.add_block();
    const BlockId named = block_id(header);
    if (!contains(header, ":")) refuse("expected ':' after the block");
    if (named != *block_) refuse("bb.{} is defined twice", block_number(header));
  }

  // Without a list, the successors follow from the branches and the fall-through.
  void end_block(bool has_next) {
    if (block_ && !has_successor_list_) {
      if (has_next && falls_through_) branches_.push_back({block_->index + 1});
      for (const BlockId to : branches_) builder_.add_edge({*block_, to});
    }
    branches_.clear();
    has_successor_list_ = false;
    falls_through_ = true;
  }

  void read_successors(std::string_view list) {
    has_successor_list_ = true;
    for (list = trim(before_any(list, ";")); !list.empty();) {
      std::string_view item = trim(take_until(list, ','));
      if (!consume(item, "%bb.")) refuse("expected a block at '{}'", item.substr(0, 24));
      if (++edges_ > limit::operands) refuse("more than {} operands in one function", limit::operands);
      builder_.add_edge({*block_, block_id(item), parse_integer(before_any(after(item, "("), ")")).value_or(0)});
    }
  }

  void read_instruction(const BodyLine& line) {
    if (!line.bundled) {
      numbers_.push_back(line.number);
      is_phi_ = line.opcode == "PHI";
      is_copy_ = machine_->is_plain_copy(line);
      operands_.clear();
      if (!summed_up_.empty()) summed_up_.clear();
    }
    for (const MachineOperand& operand : machine_->operands(line)) read_operand(operand);
    if (wanted_ == Operands::all_vectors) add_physical(line);
    falls_through_ = falls_through(line.family.control);
    if (line.opens_bundle && line.opcode == "BUNDLE") {
      for (const Operand& operand : operands_) summed_up_.emplace(operand.value, operand.is_def);
    }
    if (!line.bundled && !line.opens_bundle) add_instruction();
  }

  void read_operand(const MachineOperand& text) {
    if (text.sort == MachineOperand::Sort::block && is_phi_) {
      if (!operands_.empty() && !operands_.back().is_def) operands_.back().from = block_id(text.name);
    } else if (text.sort == MachineOperand::Sort::block) {
      branches_.push_back(block_id(text.name));
    } else if (text.is_virtual() && (wanted_ == Operands::all_virtual || is_phi_ || !is_scalar_[text.value])) {
      const Operand operand{{text.value},
                            text.is_def,
                            text.undef || (text.internal && !text.is_def),
                            text.early_clobber,
                            parse_subregister(text.subregister)};
      // A BUNDLE header sums up what is inside, and LLVM reads only that.
      if (!summed_up_.contains({operand.value, operand.is_def})) operands_.push_back(operand);
    }
  }

  void add_physical(const BodyLine& line) {
    for (const MachineOperand& text : machine_->operands(line)) {
      if (!text.is_physical()) continue;
      for (const Register unit : parse_vector_name(text.name)) {
        operands_.push_back(
            {fixed_value(unit, false), text.is_def, text.undef && !text.is_def, text.early_clobber && text.is_def});
      }
    }
  }

  void add_instruction() {
    if (is_phi_) {
      // A scalar phi keeps its result, and so its place among the phis.
      if (wanted_ != Operands::all_virtual) {
        std::erase_if(operands_, [&](const Operand& one) {
          return !one.is_def && one.value.index < is_scalar_.size() && is_scalar_[one.value.index];
        });
      }
      builder_.add_phi(operands_);
    } else if (is_copy_ && operands_.size() == 2 && operands_[0].is_def != operands_[1].is_def) {
      builder_.add_copy(operands_[operands_[0].is_def ? 0 : 1], operands_[operands_[0].is_def ? 1 : 0]);
    } else {
      builder_.add_instruction(operands_);
    }
  }

  const MachineFunction* machine_;
  Operands wanted_;
  FunctionBuilder builder_;
  std::vector<bool> is_scalar_;
  std::map<std::pair<RegisterKind, std::uint32_t>, ValueId> fixed_;
  std::unordered_map<std::uint32_t, BlockId> ids_;
  // The line of each instruction.
  std::vector<std::uint32_t> numbers_;
  std::size_t edges_ = 0;

  Maybe<BlockId> block_;
  std::vector<BlockId> branches_;
  bool has_successor_list_ = false;
  bool falls_through_ = true;

  std::vector<Operand> operands_;
  std::set<std::pair<ValueId, bool>> summed_up_;
  bool is_phi_ = false;
  bool is_copy_ = false;
};

ListedBlock listed_block(std::string_view header) {
  const std::uint32_t number = take_number(header).value_or(0);
  if (!consume(header, ".")) header = after(header, "(%ir-block.");
  return {number, take_ir_name(header)};
}

// DBG_VALUE %1, $noreg, !27, !DIExpression(). With DW_OP_stack_value, the variable is only computed from the register.
void read_variable(const MachineFunction& machine, const BodyLine& line, const IrModule& module, Legend& legend) {
  const std::span<const MachineOperand> operands = machine.operands(line);
  if (operands.size() < 3 || operands[0].value == none || machine.values[operands[0].value].line > line.number ||
      contains(line.text, "DW_OP_stack_value"))
    return;
  legend.values[operands[0].value].take_name(before_any(after(module.node(operands[2].name), "name: \""), "\""));
}

bool writes_by_name(const MachineOperand& operand) {
  return operand.is_physical() && operand.is_def && operand.name.substr(1).starts_with("gpr");
}

// After `assign`, instructions other than copies write vector registers by name, and no virtual ones are left.
void doubt_assigned_code(const MachineFunction& machine, Listing& listing) {
  const Function& function = listing.function;
  if (std::ranges::any_of(function.values(), [&](ValueId id) { return function.value(id).kind != RegisterKind::sgpr; }))
    return;
  const auto last = std::find_if(machine.lines.rbegin(), machine.lines.rend(), [&](const BodyLine& line) {
    return line.is_code() && !machine.is_plain_copy(line) &&
           std::ranges::any_of(machine.operands(line), [](const MachineOperand& one) {
             return writes_by_name(one) && is_vector_name(one.name);
           });
  });
  if (last != machine.lines.rend())
    listing.legend.doubts.push_back({last->number, "the vector registers are assigned already, and are not counted"});
}

}  // namespace

Function lower(const MachineFunction& machine, Operands wanted) { return Lowering{machine, wanted}.build(); }

Listing listing_of(const MachineFunction& machine, const IrModule& module) {
  Listing listing{lower(machine, Operands::all_virtual), {}, read_compilation(machine.text(), module)};
  Legend& legend = listing.legend;
  legend.name = machine.text().name;
  legend.line = machine.text().line;
  legend.values.reserve(machine.values.size());
  for (const VirtualRegister& value : machine.values)
    legend.values.push_back({std::string{"%"}.append(value.name), value.register_class});
  legend.instructions.reserve(listing.function.instructions().size());
  legend.purposes.reserve(listing.function.instructions().size());
  Positions positions{module, legend};
  for (const BodyLine& line : machine.lines) {
    if (line.sort == BodyLine::Sort::block) legend.blocks.push_back(listed_block(line.text));
    if (line.opcode == "DBG_VALUE") read_variable(machine, line, module, legend);
    if (line.starts_instruction()) {
      const std::uint32_t position = line.debug_location.empty() ? none : positions.find(line.debug_location);
      legend.purposes.push_back(mir_purpose(listing.function, {size_of(legend.instructions)}, line.family));
      legend.instructions.push_back({line.text, line.opcode, line.number, position});
    }
    legend.has_calls = legend.has_calls || line.family.is_call();
    legend.uses_lds = legend.uses_lds || line.family.is(Fact::accesses_lds);
  }
  doubt_assigned_code(machine, listing);
  return listing;
}

bool looks_allocated(const MachineFunction& machine) {
  return std::ranges::any_of(machine.lines, [&](const BodyLine& line) {
    return line.is_code() && std::ranges::any_of(machine.operands(line), [&](const MachineOperand& operand) {
             return (operand.is_physical() && operand.renamable) ||
                    (writes_by_name(operand) && machine.text().no_virtual_registers.value_or(true));
           });
  });
}

Compilation read_compilation(const FunctionText& text, const IrModule& module) {
  const auto info = [&](std::string_view key) { return leading_number(trim(after(text.info, key))).value_or(0); };
  auto attributes = module.attributes(text.name);
  const bool has_attributes = !attributes.empty();
  const std::string_view features = attributes["target-features"];
  const std::string_view cpu = attributes["target-cpu"];
  return {.target = std::string{cpu.empty() ? bare_target_id(module.triple()) : cpu},
          .rules = module.rules(),
          .wave64 = contains(features, "+wavefrontsize64"),
          .cu_mode = contains(features, "+cumode"),
          .dynamic_vgpr_block = info("dynamicVGPRBlockSize:"),
          .is_graphics = module.is_graphics(text.name),
          .lds = Bytes{info("ldsSize:")},
          .attributes = std::move(attributes),
          .has_attributes = has_attributes};
}

}  // namespace regbudget::tool::mir
