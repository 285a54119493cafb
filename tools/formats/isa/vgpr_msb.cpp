#include "formats/isa/vgpr_msb.hpp"

#include <algorithm>

namespace regbudget::tool::isa {
namespace {

constexpr std::uint32_t result_field = 3;

struct MsbMode {
  std::uint8_t bits = 0;
  // Those on which the ways to a step differ.
  std::uint8_t unknown = 0;

  friend bool operator==(const MsbMode&, const MsbMode&) = default;
};

// Absent for a step that nothing reaches.
std::vector<Maybe<MsbMode>> modes_before_steps(const Code& code) {
  std::vector<Maybe<MsbMode>> modes(code.steps.size());
  std::vector<std::pair<std::uint32_t, MsbMode>> pending{{0, {}}};
  while (!pending.empty()) {
    auto [at, mode] = pending.back();
    pending.pop_back();
    if (at >= modes.size()) continue;
    if (const Maybe<MsbMode> old = modes[at]) {
      mode = {old->bits, static_cast<std::uint8_t>(old->unknown | mode.unknown | (old->bits ^ mode.bits))};
      if (mode == *old) continue;
    }
    modes[at] = mode;
    const Step& step = code.steps[at];
    if (step.sets_msb) mode = {*step.sets_msb};
    pending.emplace_back(step.target, mode);
    if (falls_through(step.control)) pending.emplace_back(at + 1, mode);
  }
  return modes;
}

// The field that an operand takes its bits from. Nothing for the instructions that do not go by its position.
MaybeNumber field_of(const std::string& mnemonic, std::span<const Touch> touches, std::uint32_t operand) {
  const Family family = family_of(mnemonic);
  if (family.is(Fact::irregular_msb)) return {};
  // A buffer's data is in the place of the result, also for a store.
  if (family.is(Fact::data_first)) return operand == 0 ? result_field : 0;
  const Shape shape = family.shape;
  std::uint32_t results = shape == Shape::two_results || shape == Shape::carry ? 2 : 1;
  const bool writes = std::ranges::any_of(touches, [](const Touch& touch) { return touch.writes != 0; });
  // A result in VCC is no touch.
  if (mnemonic.starts_with("v_") ? mnemonic.starts_with("v_cmpx") : !writes) results = 0;
  if (operand < results) return result_field;
  return operand - results < result_field ? operand - results : MaybeNumber{};
}

// False if some VGPR of the step stays unknown.
bool correct_vgprs(const Step& step, std::span<Touch> touches, MsbMode mode) {
  const auto bits_of = [](std::uint8_t bits, std::uint32_t field) { return (bits >> (2 * field)) & 3; };
  const auto is_uniform = [&](std::uint8_t bits) { return bits == bits_of(bits, 0) * 0x55; };
  const bool any_field_serves = mode.unknown == 0 && is_uniform(mode.bits) && is_uniform(step.printed_msb);
  const std::string mnemonic = lowered(step.listed.opcode);
  for (Touch& touch : touches) {
    if (kind_of(touch.number) != RegisterKind::vgpr) continue;
    const MaybeNumber field = any_field_serves ? 0 : field_of(mnemonic, touches, touch.operand);
    if (!field || bits_of(mode.unknown, *field) != 0) return false;
    const int number = touch.number + (256 * (bits_of(mode.bits, *field) - bits_of(step.printed_msb, *field)));
    if (number < first_vgpr || number >= first_agpr) return false;
    touch.number = static_cast<Register>(number);
  }
  return true;
}

}  // namespace

void follow_vgpr_msb(Code& code) {
  if (std::ranges::none_of(code.steps, [](const Step& step) { return step.sets_msb.has_value(); })) return;
  const std::vector<Maybe<MsbMode>> modes = modes_before_steps(code);
  for (std::uint32_t at = 0; at < modes.size(); ++at) {
    const Step& step = code.steps[at];
    if (step.listed.text.empty() || !modes[at] || *modes[at] == MsbMode{step.printed_msb}) continue;
    if (!correct_vgprs(step, code.touches_of(at), *modes[at])) {
      code.legend.doubts.push_back(
          {step.listed.line, "s_set_vgpr_msb holds across a branch to here, so these VGPRs may be other ones"});
    }
  }
}

}  // namespace regbudget::tool::isa
