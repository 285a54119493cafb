#include "formats/isa/vgpr_msb.hpp"

#include <algorithm>

namespace regbudget::tool::isa {

void VgprMsb::add(const Operation& operation, std::uint32_t step) {
  const Control control = operation.family.control;
  if (operation.mnemonic == "s_set_vgpr_msb") {
    // The upper byte only records the bits from before.
    changes_.emplace_back(step, parse_integer(operation.operands[0]).value_or(0) & 0xFF);
  } else if (!changes_.empty() && (control == Control::branch || !falls_through(control))) {
    changes_.emplace_back(step, 0);
  }
}

std::uint32_t VgprMsb::printed_before(std::uint32_t step) const {
  const auto later = std::ranges::lower_bound(changes_, std::pair{step, 0U});
  return later == changes_.begin() ? 0 : std::prev(later)->second;
}

// The bits reach a VGPR or another branch before they are set again.
bool VgprMsb::matters_at(Code& code, std::uint32_t step) const {
  const auto next = std::ranges::lower_bound(changes_, std::pair{step, 0U});
  const std::uint32_t last = next == changes_.end() ? size_of(code.steps) - 1 : next->first;
  // So that the work stays in proportion to the code.
  constexpr std::uint32_t furthest = 256;
  if (last - step > furthest) return true;
  for (; step <= last; ++step) {
    const Control control = code.steps[step].control;
    if (control == Control::end) return false;
    if (control == Control::branch || !falls_through(control)) return true;
    if (std::ranges::any_of(code.touches_of(step), [](const Touch& touch) { return touch.number >= first_vgpr; }))
      return true;
  }
  return false;
}

void VgprMsb::finish(Code& code) const {
  if (changes_.empty()) return;
  for (std::uint32_t from = 0; from < code.steps.size(); ++from) {
    const Step& step = code.steps[from];
    const auto is_misread = [&](std::uint32_t to) {
      return to != none && printed_before(to) != printed_before(from) && matters_at(code, to);
    };
    if (is_misread(step.target) || (step.control == Control::branch && is_misread(from + 1))) {
      code.legend.doubts.push_back(
          {step.listed.line, "s_set_vgpr_msb holds across this branch, so the VGPRs after it may be other ones"});
    }
  }
}

}  // namespace regbudget::tool::isa
