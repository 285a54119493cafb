#include "formats/mir/machine_function.hpp"

#include <algorithm>
#include <regbudget/analysis/function_builder.hpp>
#include <set>
#include <unordered_map>

#include "formats/isa/families.hpp"
#include "formats/mir/positions.hpp"
#include "formats/mir/registers.hpp"
#include "support/input_limits.hpp"

namespace regbudget::tool::mir {
namespace {

using Sort = OperandText::Sort;

std::uint32_t block_number(std::string_view text) {
  const Maybe<std::uint32_t> number = leading_number(text);
  if (!number) refuse("expected a block's number at '{}'", text.substr(0, 24));
  return *number;
}

ListedBlock read_block_header(std::string_view text) {
  ListedBlock block{block_number(text), ""};
  if (!contains(text, ":")) refuse("expected ':' after the block");
  take_number(text);
  if (!consume(text, ".")) text = after(text, "(%ir-block.");
  block.source_name = take_ir_name(text);
  return block;
}

// Gives each virtual register an id when it is first named.
class Registers {
 public:
  explicit Registers(std::size_t body_size) : dense_limit_(body_size) {}

  ValueId id(const OperandText& operand, std::uint32_t line) {
    std::uint32_t& index = slot(operand.name);
    if (index == none) {
      index = size_of(sources_);
      sources_.push_back({"%" + std::string{operand.name}, {}});
      first_lines_.push_back(line);
    }
    if (!operand.register_class.empty()) sources_[index].register_class = operand.register_class;
    return {index};
  }

  void add_variable(std::string_view name, std::string_view variable) {
    if (const std::uint32_t index = slot(name); index != none) sources_[index].take_name(variable);
  }

  // Classes come inline or from the list of `registers:`, where most entries are unused.
  std::vector<ListedValue> finish(std::string_view list, FunctionBuilder& builder) {
    if (std::ranges::any_of(sources_, [](const ListedValue& source) { return source.register_class.empty(); }))
      read_list(list);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      try {
        if (sources_[i].register_class.empty()) refuse("it has no register class");
        builder.add_value(parse_class(sources_[i].register_class));
      } catch (const BadInput& error) {
        throw LineError{first_lines_[i], fmt::format("{}: {}", sources_[i].name, error.what())};
      }
    }
    return std::move(sources_);
  }

 private:
  std::uint32_t& slot(std::string_view name) {
    std::string_view rest = name;
    const Maybe<std::uint32_t> number = take_number(rest);
    if (!number || !rest.empty() || *number > dense_limit_) return named_.try_emplace(name, none).first->second;
    if (*number >= numbered_.size()) numbered_.resize(std::size_t{*number} + 1, none);
    return numbered_[*number];
  }

  void read_list(std::string_view list) {
    const auto field = [](std::string_view entry, std::string_view key) {
      std::string_view value = trim(before_any(after(entry, key), ",}\n"));
      if (consume(value, "'") || consume(value, "\"")) value = before_any(value, "'\"");
      return value;
    };
    const std::string_view separator = contains(list, "{") ? "{" : "- ";
    for (list = after(list, separator); !list.empty(); list = after(list, separator)) {
      const std::string_view entry = list.substr(0, list.find(separator));
      const std::uint32_t index = slot(field(entry, "id:"));
      if (index != none && sources_[index].register_class.empty())
        sources_[index].register_class = field(entry, "class:");
    }
  }

  std::size_t dense_limit_;
  std::vector<std::uint32_t> numbered_;
  std::unordered_map<std::string_view, std::uint32_t> named_;
  std::vector<ListedValue> sources_;
  std::vector<std::uint32_t> first_lines_;
};

class FunctionReader {
 public:
  FunctionReader(const FunctionText& text, const IrModule& module)
      : text_(&text), module_(&module), positions_(module, legend_), registers_(text.body.size()) {}

  MachineFunction read() {
    number_blocks();
    BodyReader{*text_}.each_line([&](const BodyLine& line) {
      switch (line.sort) {
        case BodyLine::Sort::block: start_block(line.text); break;
        case BodyLine::Sort::successors: read_successors(line.text); break;
        case BodyLine::Sort::instruction: read_instruction(line); break;
        case BodyLine::Sort::bundle_end: add_instruction(); break;
      }
    });
    end_block(false);
    legend_.values = registers_.finish(text_->registers, builder_);
    Result<Function> function = builder_.build();
    if (!function) {
      const Error& error = function.error();
      throw LineError{
          error.instruction ? legend_.instructions[*error.instruction].line : text_->line,
          std::string{describe(error.code)} + (error.value ? ": " + legend_.values[*error.value].name : "")};
    }
    const auto is_scalar_value = [&](ValueId id) { return function->value(id).kind == RegisterKind::sgpr; };
    if (vector_write_line_ != 0 && std::ranges::all_of(function->values(), is_scalar_value))
      legend_.doubts.push_back({vector_write_line_, "the vector registers are assigned already, and are not counted"});
    legend_.name = text_->name;
    legend_.line = text_->line;
    return {{*std::move(function), std::move(legend_), read_compilation(*text_, *module_)}, looks_allocated_};
  }

 private:
  // Branches name blocks that come later.
  void number_blocks() {
    for (std::string_view rest = text_->body; !rest.empty() && ids_.size() <= limit::blocks;) {
      std::string_view line = trim(take_line(rest));
      if (consume(line, "bb.")) ids_.try_emplace(leading_number(line).value_or(none), BlockId{size_of(ids_)});
    }
    if (ids_.size() > limit::blocks) throw LineError{text_->line, fmt::format("more than {} blocks", limit::blocks)};
  }

  [[nodiscard]] BlockId block_id(std::string_view text) const {
    const auto found = ids_.find(block_number(text));
    if (found == ids_.end()) refuse("there is no bb.{}", block_number(text));
    return found->second;
  }

  void start_block(std::string_view header) {
    end_block(true);
    legend_.blocks.push_back(read_block_header(header));
    block_ = builder_.add_block();
    if (block_id(header) != block_) refuse("bb.{} is defined twice", block_number(header));
  }

  // Without a list, the successors follow from the branches and the fall-through.
  void end_block(bool has_next) {
    if (!legend_.blocks.empty() && !has_successor_list_) {
      if (has_next && falls_through_) branches_.push_back({block_.index + 1});
      for (const BlockId to : branches_) builder_.add_edge({block_, to});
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
      count_operands(1);
      builder_.add_edge({block_, block_id(item), parse_integer(before_any(after(item, "("), ")")).value_or(0)});
    }
  }

  void read_instruction(const BodyLine& line) {
    const InstructionText& text = line.instruction;
    if (text.opcode == "DBG_VALUE") read_variable(line);
    if (text.is_debug() && !text.opens_bundle) return;
    if (!line.bundled) {
      if (legend_.instructions.size() == limit::instructions) refuse("more than {} instructions", limit::instructions);
      legend_.instructions.push_back({line.text, text.opcode, line.number, positions_.find(text.debug_location)});
      is_phi_ = text.is_phi();
      is_copy_ = text.is_plain_copy();
      operands_.clear();
      summed_up_.clear();
    }
    legend_.has_calls = legend_.has_calls || text.is_call();
    legend_.uses_lds = legend_.uses_lds || isa::accesses_lds(text.opcode);
    count_operands(text.operands.size());
    for (const OperandText& operand : text.operands) read_operand(operand, line.number);
    if (!has_successor_list_) falls_through_ = !text.is_barrier();
    if (text.opens_bundle && text.opcode == "BUNDLE") {
      for (const Operand& operand : operands_) summed_up_.emplace(operand.value, operand.is_def);
    }
    if (!line.bundled && !text.opens_bundle) add_instruction();
  }

  // DBG_VALUE %1, $noreg, !27, !DIExpression(). With DW_OP_stack_value, the variable is only computed from the
  // register.
  void read_variable(const BodyLine& line) {
    const std::vector<OperandText>& operands = line.instruction.operands;
    if (operands.size() < 3 || operands[0].sort != Sort::virtual_register || contains(line.text, "DW_OP_stack_value"))
      return;
    registers_.add_variable(operands[0].name, before_any(after(module_->node(operands[2].name), "name: \""), "\""));
  }

  void read_operand(const OperandText& text, std::uint32_t line) {
    if (text.sort == Sort::block && is_phi_) {
      if (!operands_.empty() && !operands_.back().is_def) operands_.back().from = block_id(text.name);
    } else if (text.sort == Sort::block) {
      branches_.push_back(block_id(text.name));
    } else if (text.sort == Sort::physical_register) {
      const bool writes_general = text.is_def && text.name.substr(1).starts_with("gpr");
      if (text.renamable || (writes_general && text_->no_virtual_registers.value_or(true))) looks_allocated_ = true;
      if (writes_general && !is_copy_ && !text.name.starts_with('s')) vector_write_line_ = line;
    } else if (text.sort == Sort::virtual_register) {
      const Operand operand{registers_.id(text, line), text.is_def, text.undef || (text.internal && !text.is_def),
                            text.early_clobber, parse_subregister(text.subregister)};
      // A BUNDLE header sums up what is inside, and LLVM reads only that.
      if (!summed_up_.contains({operand.value, operand.is_def})) operands_.push_back(operand);
    }
  }

  void add_instruction() {
    if (is_phi_) {
      builder_.add_phi(operands_);
    } else if (is_copy_ && operands_.size() == 2 && operands_[0].is_def && !operands_[1].is_def) {
      builder_.add_copy(operands_[0], operands_[1]);
    } else {
      builder_.add_instruction(operands_);
    }
  }

  void count_operands(std::size_t more) {
    operand_count_ += more;
    if (operand_count_ > limit::operands) refuse("more than {} operands in one function", limit::operands);
  }

  const FunctionText* text_;
  const IrModule* module_;
  FunctionBuilder builder_;
  Legend legend_;
  Positions positions_;
  bool looks_allocated_ = false;
  // Of the last instruction other than a copy that writes a vector register by name, or 0.
  std::uint32_t vector_write_line_ = 0;
  Registers registers_;
  std::unordered_map<std::uint32_t, BlockId> ids_;
  std::size_t operand_count_ = 0;

  BlockId block_;
  std::vector<BlockId> branches_;
  bool has_successor_list_ = false;
  bool falls_through_ = true;

  std::vector<Operand> operands_;
  std::set<std::pair<ValueId, bool>> summed_up_;
  bool is_phi_ = false;
  bool is_copy_ = false;
};

}  // namespace

MachineFunction read_function(const FunctionText& text, const IrModule& module) {
  return FunctionReader{text, module}.read();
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
