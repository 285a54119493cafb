#include "formats/mir/scheduler_graph.hpp"

#include "formats/mir/lowering.hpp"
#include "formats/mir/traits.hpp"

namespace regbudget::tool::mir {
namespace {

// Whatever writes EXEC or MODE ends a region, so their readers need no order.
bool orders_by_name(const MachineOperand& operand) {
  return operand.is_physical() && !operand.name.starts_with("exec") && operand.name != "mode";
}

bool is_arithmetic(const BodyLine& line) {
  return line.memory.empty() && (line.opcode.starts_with("V_") || line.family.is(Fact::pure) ||
                                 is_one_of(line.opcode, {"COPY", "IMPLICIT_DEF"}));
}

bool is_plain_load(const BodyLine& line) {
  return contains(line.memory, "load (") && !contains_any(line.memory, {"store", "volatile"}) &&
         !contains(line.opcode, "_LDS");
}

// The lines are "region BLOCK NUMBER", "node POSITION RESULT OPCODE" and "edge FROM TO SORT LATENCY [REGISTER]", where
// a position counts the instructions of the block. The virtual registers have other numbers than in the MIR.
class GraphReader {
 public:
  explicit GraphReader(const MachineFunction& machine)
      : machine_(&machine), function_(lower(machine, Operands::all_virtual)), traits_(traits_of(machine, function_)) {
    for (const BodyLine& line : machine.lines) {
      if (line.sort == BodyLine::Sort::block)
        blocks_.try_emplace(leading_number(line.text).value_or(none), BlockId{size_of(blocks_)});
      if (line.starts_instruction()) lines_.push_back(&line);
    }
    for (InstructionTraits& traits : traits_) traits.boundary = true;
  }

  void read(std::string_view line) {
    if (consume(line, "region ")) {
      const auto block = blocks_.find(take_count(line));
      if (block == blocks_.end()) refuse("the scheduler's graph names a block that the MIR lacks");
      block_ = function_.instructions(block->second);
    } else if (consume(line, "node ")) {
      read_node(line);
    } else if (consume(line, "edge ")) {
      read_edge(line);
    }
  }

  // Only plain arithmetic moves freely, and plain loads pass each other.
  void assume() {
    Maybe<InstructionId> last_effect;
    Maybe<InstructionId> last_physical;
    std::vector<InstructionId> loads;
    for (const InstructionId id : function_.instructions()) {
      const BodyLine& line = *lines_[id.index];
      latencies_[line.opcode] = rough_latency(line.opcode);
      if (id == function_.instructions(function_.instruction(id).block).first) {
        last_effect = last_physical = {};
        loads.clear();
      }
      if (traits_[id.index].writes_state != 0 || line.family.is_terminator() ||
          is_one_of(line.opcode, {"SCHED_BARRIER", "S_SETPRIO"}))
        continue;
      let_move(id);
      if (std::ranges::any_of(machine_->operands(line), orders_by_name)) follow(std::exchange(last_physical, id), id);
      if (is_arithmetic(line)) continue;
      follow(last_effect, id);
      if (is_plain_load(line)) {
        loads.push_back(id);
        continue;
      }
      for (const InstructionId load : std::exchange(loads, {})) follow(load, id);
      last_effect = id;
    }
  }

  Program finish() && {
    // A result that is read in a later region has no edge, so an opcode takes the longest latency that it has anywhere.
    for (std::size_t index = 0; index < traits_.size(); ++index) {
      traits_[index].latency = std::max(latencies_[lines_[index]->opcode], 1U);
      traits_[index].boundary |= lines_[index]->opens_bundle;
    }
    return Program{std::move(function_), std::move(traits_)}.with_dependences(dependences_);
  }

 private:
  static std::uint32_t take_count(std::string_view& line) {
    const MaybeNumber count = leading_number(take_until(line, ' '));
    if (!count) refuse("the scheduler's graph has a line without its numbers");
    return *count;
  }

  InstructionId take_instruction(std::string_view& line) const {
    const std::uint32_t position = take_count(line);
    if (position >= block_.size()) refuse("the scheduler's graph names an instruction that the MIR lacks");
    return {block_.first.index + position};
  }

  void read_node(std::string_view line) {
    const InstructionId id = take_instruction(line);
    const BodyLine& own = *lines_[id.index];
    take_until(line, ' ');
    if (trim(line) != own.opcode)
      refuse("the scheduler's graph has {} where line {} has {}", trim(line), own.number, own.opcode);
    let_move(id);
  }

  void let_move(InstructionId id) {
    const BodyLine& line = *lines_[id.index];
    if (line.family.is(Fact::orders_region)) refuse("its author asks the scheduler for an order, with {}", line.opcode);
    traits_[id.index].boundary = false;
  }

  void follow(Maybe<InstructionId> earlier, InstructionId later) {
    if (earlier) dependences_.push_back({*earlier, later});
  }

  void read_edge(std::string_view line) {
    const InstructionId from = take_instruction(line);
    const InstructionId to = take_instruction(line);
    if (from >= to) refuse("the scheduler's graph has an edge that leads upward");
    const bool carries_data = take_until(line, ' ') == "Data";
    std::uint32_t& latency = latencies_[lines_[from.index]->opcode];
    latency = std::max(latency, take_count(line) * (carries_data ? 1 : 0));
    // The library finds those through virtual registers itself, and knows which a recomputation ends.
    if (!line.starts_with('%')) dependences_.push_back({from, to});
  }

  const MachineFunction* machine_;
  Function function_;
  std::vector<InstructionTraits> traits_;
  std::vector<const BodyLine*> lines_;
  std::map<std::uint32_t, BlockId> blocks_;
  // Of the region that is being read.
  Region block_;
  std::map<std::string_view, std::uint32_t> latencies_;
  std::vector<Dependence> dependences_;
};

}  // namespace

std::uint32_t rough_latency(std::string_view opcode) {
  constexpr auto latencies = std::to_array<std::pair<std::string_view, std::uint32_t>>({{"buffer_", 80},
                                                                                        {"global_", 80},
                                                                                        {"flat_", 80},
                                                                                        {"scratch_", 80},
                                                                                        {"ds_", 5},
                                                                                        {"s_load", 5},
                                                                                        {"v_mfma", 8},
                                                                                        {"v_wmma", 8}});
  const std::string mnemonic = lowered(opcode);
  const auto* const found =
      std::ranges::find_if(latencies, [&](const auto& entry) { return mnemonic.starts_with(entry.first); });
  return found == latencies.end() || contains_any(mnemonic, {"store", "write"}) ? 1 : found->second;
}

Program with_scheduler_graph(const MachineFunction& machine, std::string_view graph) {
  GraphReader reader{machine};
  if (trim(graph).empty()) reader.assume();
  while (!graph.empty()) reader.read(take_line(graph));
  return std::move(reader).finish();
}

}  // namespace regbudget::tool::mir
