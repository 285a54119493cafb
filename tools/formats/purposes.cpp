#include "formats/purposes.hpp"

namespace regbudget::tool {
Purpose mir_purpose(const Function& function, InstructionId id, const Family& family) {
  // MIR and the assembler order the operands of scratch differently.
  const bool data_first = family.is(Fact::data_first) || family.is(Fact::scratch);
  const std::span<const Operand> operands = function.operands(id);
  Purpose purpose{family.work};
  std::uint32_t vectors = 0;
  std::size_t last_use = operands.size();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (operands[i].is_def) continue;
    last_use = i;
    const bool is_scalar = function.value(operands[i].value).kind == RegisterKind::sgpr;
    const bool is_first = !is_scalar && vectors++ == 0;
    if (family.work == Work::load && !operands[i].tied_to) purpose.mark(i);
    if (family.work == Work::store && (is_scalar || is_first != data_first)) purpose.mark(i);
  }
  if (family.work == Work::multiply_add) purpose.mark(last_use);
  return purpose;
}

PurposeReader::PurposeReader(std::string_view mnemonic) {
  const Family family = family_of(mnemonic);
  purpose.work = family.work;
  data_first_ = family.is(Fact::data_first);
  is_dual_ = family.is(Fact::dual);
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

}  // namespace regbudget::tool
