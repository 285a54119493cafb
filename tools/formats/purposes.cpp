#include "formats/purposes.hpp"

#include <string>
#include <unordered_map>

#include "support/text.hpp"

namespace regbudget::tool {
namespace {

Work vector_work(std::string_view name) {
  if (starts_with_any(name, {"mfma", "smfmac", "wmma", "swmmac"})) return Work::matrix;
  consume(name, "pk_");
  // The two halves of a dual instruction share one purpose, and the one that can hold an addend says the most.
  if (starts_with_any(name, {"fma", "mad", "mac", "dot", "dual_"})) return Work::multiply_add;
  if (starts_with_any(name, {"add", "sub", "mul", "min", "max"})) return Work::fold;
  return starts_with_any(name, {"mov_", "accvgpr_", "cndmask"}) ? Work::copy : Work::other;
}

// `name` is in lower case.
Work work_of(std::string_view name) {
  if (consume(name, "v_")) return vector_work(name);
  if (is_one_of(name, {"copy", "phi", "reg_sequence", "insert_subreg"})) return Work::copy;
  if (starts_with_any(name, {"s_load", "s_buffer_load"})) return Work::load;
  if (!starts_with_any(name, {"global_", "flat_", "scratch_", "buffer_", "tbuffer_", "image_", "ds_", "cluster_"}) ||
      name.starts_with("ds_swizzle"))
    return Work::other;
  return contains_any(name, {"_load", "_read", "_sample", "_gather", "_prefetch"}) ? Work::load : Work::store;
}

struct OpcodeSort {
  Work work = Work::other;
  // A store has its data before its address.
  bool data_first = false;
  bool is_dual = false;
};

// A file has few distinct opcodes.
OpcodeSort sort_of(std::string_view opcode) {
  thread_local std::unordered_map<std::string, OpcodeSort> known;
  thread_local std::string key;
  key = opcode;
  if (const auto found = known.find(key); found != known.end()) return found->second;
  const std::string name = lowered(opcode);
  const OpcodeSort sort{work_of(name), starts_with_any(name, {"buffer_", "tbuffer_", "image_"}),
                        name.starts_with("v_dual_")};
  if (known.size() < 4096 && key.size() < 64) known.emplace(key, sort);
  return sort;
}

Purpose mir_purpose(const Function& function, InstructionId id, std::string_view opcode) {
  const OpcodeSort sort = sort_of(opcode);
  // MIR and the assembler order the operands of scratch differently.
  const bool data_first = sort.data_first || opcode.starts_with("SCRATCH_");
  const std::span<const Operand> operands = function.operands(id);
  Purpose purpose{sort.work};
  std::uint32_t vectors = 0;
  std::size_t last_use = operands.size();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].is_def) continue;
    last_use = i;
    const bool is_scalar = function.value(operands[i].value).kind == RegisterKind::sgpr;
    const bool is_first = !is_scalar && vectors++ == 0;
    if (sort.work == Work::load && !operands[i].tied_to) purpose.mark(i);
    if (sort.work == Work::store && (is_scalar || is_first != data_first)) purpose.mark(i);
  }
  if (sort.work == Work::multiply_add) purpose.mark(last_use);
  return purpose;
}

}  // namespace

PurposeReader::PurposeReader(std::string_view mnemonic) {
  const OpcodeSort sort = sort_of(mnemonic);
  purpose.work = sort.work;
  data_first_ = sort.data_first;
  is_dual_ = sort.is_dual;
}

void PurposeReader::add(std::size_t index, std::uint32_t position, bool is_scalar, bool is_written) {
  if (is_dual_ && is_written && has_result_) purpose.second = static_cast<std::uint8_t>(index);
  has_result_ = has_result_ || is_written;
  bool is_marked = false;
  if (purpose.work == Work::load) {
    is_marked = !is_written;
  } else if (purpose.work == Work::store) {
    is_marked = is_scalar || (data_first_ ? position > 0 : position == (has_result_ ? 1U : 0U));
  } else if (purpose.work == Work::multiply_add) {
    // The addend is the third source, or else the result's own register.
    is_marked = is_written || position >= 3;
  }
  if (is_marked) purpose.mark(index);
}

std::vector<Purpose> mir_purposes(const Function& function, const Legend& legend) {
  std::vector<Purpose> purposes;
  purposes.reserve(legend.instructions.size());
  for (const InstructionId id : function.instructions())
    purposes.push_back(mir_purpose(function, id, legend.instructions[id.index].opcode));
  return purposes;
}

}  // namespace regbudget::tool
