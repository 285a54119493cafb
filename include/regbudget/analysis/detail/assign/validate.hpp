// What no budget would help.
#pragma once

#include <regbudget/analysis/detail/assign/bundle.hpp>

namespace regbudget::detail {

inline bool can_be_fixed(const Target& target, const Value& value) {
  const Bundle bundle = bundle_for(target, value);
  const u32 size =
      value.kind == RegisterKind::sgpr ? target.addressable_sgprs().value() : target.gpu().bank_vgprs.value();
  const u32 first = value.fixed.value_or(0);
  return first % bundle.alignment == 0 && first < bundle.first_below && u64{first} + bundle.width <= size;
}

[[nodiscard]] inline Maybe<Error> check_values(const Target& target, const Function& function) {
  for (const ValueId id : function.values()) {
    const Value& value = function.value(id);
    const auto fault = [&](ErrorCode code) { return Error{.code = code, .subject = "value", .value = id.index}; };
    if (value.kind == RegisterKind::agpr && target.gpu().agpr_file == AgprFile::none)
      return fault(ErrorCode::unsupported_agprs);
    if ((value.fixed || value.highest) && !can_be_fixed(target, value)) return fault(ErrorCode::bad_fixed_register);
  }
  return {};
}

// These rules hold at one instruction, so a value may have to move for them.
[[nodiscard]] inline Maybe<Error> rule_for_allocate(const Function& function) {
  for (const InstructionId id : function.instructions()) {
    for (const Operand& operand : function.operands(id)) {
      if (operand.same_bank || operand.fixed) {
        return Error{ErrorCode::needs_allocate, "instruction", function.instruction(id).block.index, id.index,
                     operand.value.index};
      }
    }
  }
  return {};
}

}  // namespace regbudget::detail
