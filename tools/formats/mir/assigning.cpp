#include "formats/mir/assigning.hpp"

#include <fmt/ranges.h>

#include <set>

#include "formats/mir/registers.hpp"

namespace regbudget::tool::mir {
namespace {

Register place_of(const Program& assigned, ValueId value) { return assigned.assignment()->registers[value.index]; }

bool is_vector(const Program& assigned, std::uint32_t value) {
  return value != none && assigned.function().value({value}).kind != RegisterKind::sgpr;
}

// llc refuses a virtual register whose only class stood in an operand that is now physical.
void forget_virtual_live_ins(const Program& assigned, MachineFunction& machine) {
  std::set<std::string_view> vectors;
  for (std::uint32_t value = 0; value < machine.values.size(); ++value) {
    if (is_vector(assigned, value)) vectors.insert(machine.values[value].name);
  }
  for (std::string_view rest = after(machine.text().live_ins, "%"); !rest.empty(); rest = after(rest, "%")) {
    const std::string_view name = before_any(rest, "'\"");
    if (vectors.contains(name)) machine.header_edits.push_back({{start_of(name) - 1, end_of(name)}, ""});
  }
}

std::vector<std::string> live_in_names(const Program& assigned, BlockId block) {
  std::set<std::pair<RegisterKind, std::uint32_t>> units;
  for (const LiveParts& live : assigned.liveness().live_in(block)) {
    // The first block lists its arguments already.
    if (block == BlockId{} && assigned.function().value(live.value).argument) continue;
    const Register place = place_of(assigned, live.value);
    for (std::uint32_t i = 0; i < 32; ++i) {
      if ((live.parts.mask & Parts::registers(i).mask) != 0) units.emplace(place.kind, place.first + i);
    }
  }
  std::vector<std::string> names;
  names.reserve(units.size());
  for (const auto& [kind, number] : units) names.push_back("$" + vector_name({kind, number}, Parts::registers(0)));
  return names;
}

// A copy may have gone, or two values may share a register, so `killed` and `dead` are left for llc to find again. A
// physical definition has no other parts to discard, so it is never `undef`.
void make_physical(MachineOperand& operand, std::string_view name) {
  operand = {.whole = operand.whole,
             .name = name,
             .sort = MachineOperand::Sort::physical_register,
             .state = MachineOperand::State::changed,
             .is_def = operand.is_def,
             .leads = operand.leads,
             .implicit = operand.implicit,
             .undef = operand.undef && !operand.is_def,
             .early_clobber = operand.early_clobber};
}

}  // namespace

Maybe<Obstacle> find_unnameable(const Program& assigned, const Legend& legend) {
  const Function& function = assigned.function();
  for (const InstructionId id : function.instructions()) {
    for (const Operand& operand : function.operands(id)) {
      if (function.value(operand.value).fixed) continue;
      const ListedValue& value = legend.values[operand.value.index];
      const Register place = place_of(assigned, operand.value);
      if (class_allows(value.register_class, place) && !vector_name(place, operand.parts).empty()) continue;
      return Obstacle{
          "register_class",
          fmt::format("{} of class {} may not have the register that it got", value.name, value.register_class),
          legend.instructions[id.index].line};
    }
  }
  return {};
}

bool copies_to_agprs_indirectly(const Program& assigned, const Legend& legend) {
  const Function& function = assigned.function();
  const auto is_agpr = [&](const Operand& one) { return place_of(assigned, one.value).kind == RegisterKind::agpr; };
  const auto name = [&](const Operand& one) { return vector_name(place_of(assigned, one.value), one.parts); };
  return std::ranges::any_of(function.instructions(), [&](InstructionId id) {
    if (legend.instructions[id.index].opcode != "COPY") return false;
    const std::span<const Operand> operands = function.operands(id);
    if (std::ranges::none_of(operands, [&](const Operand& one) { return one.is_def && is_agpr(one); })) return false;
    return !function.instruction(id).is_copy || (is_agpr(operands[1]) && name(operands[0]) != name(operands[1]));
  });
}

void apply_assignment(const Program& assigned, MachineFunction& machine) {
  forget_virtual_live_ins(assigned, machine);
  std::vector<BodyLine> lines;
  BlockId block;
  for (const BodyLine& line : machine.lines) {
    lines.push_back(line);
    if (line.sort == BodyLine::Sort::block) {
      if (const std::vector<std::string> names = live_in_names(assigned, {block.index++}); !names.empty())
        lines.push_back({machine.keep(fmt::format("{}  liveins: {}", line.indent(), fmt::join(names, ", ")))});
    }
    for (MachineOperand& operand : machine.operands(line)) {
      if (operand.is_physical() && is_vector_name(operand.name)) make_physical(operand, operand.name);
      if (!is_vector(assigned, operand.value)) continue;
      const Parts whole = Parts::halves(0, assigned.function().value({operand.value}).bits / 16);
      const Parts parts = operand.subregister.empty() ? whole : parse_subregister(operand.subregister);
      make_physical(operand, machine.keep(vector_name(place_of(assigned, {operand.value}), parts)));
    }
  }
  machine.lines = std::move(lines);
}

}  // namespace regbudget::tool::mir
