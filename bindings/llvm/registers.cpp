#include "registers.hpp"

#include "formats/machine_traits.hpp"

namespace regbudget::plugin {

RegisterNames::RegisterNames(const llvm::TargetRegisterInfo& info)
    : info_(&info), places_(info.getNumRegs()), widths_(places_.size()), states_(places_.size()) {
  for (unsigned reg = 1; reg < places_.size(); ++reg) {
    // VGPR4, VGPR4_LO16 or VGPR4_VGPR5.
    llvm::StringRef name = info.getName(reg);
    if (name.starts_with("EXEC")) states_[reg] = tool::exec_state;
    if (name == "MODE") states_[reg] = tool::mode_state;
    if (name.starts_with("SGPR") && name.drop_front(4) == std::to_string(scalars_.size())) scalars_.emplace_back(reg);
    Register place{name.starts_with("A") ? RegisterKind::agpr : RegisterKind::vgpr};
    if (!(name.consume_front("VGPR") || name.consume_front("AGPR")) || name.consumeInteger(10, place.first)) continue;
    places_[reg] = place;
    widths_[reg] = static_cast<std::uint8_t>(1 + name.count('G'));
    if (name.empty()) singles_.emplace_back(reg);
  }
}

const RegisterNames::Members& RegisterNames::members_of(const llvm::TargetRegisterClass& kind) {
  const auto [entry, is_new] = classes_.try_emplace(kind.getID());
  Members& members = entry->second;
  if (!is_new) return members;
  for (const llvm::MCRegister reg : kind) {
    const Maybe<Register> place = place_of(reg);
    if (!place || llvm::StringRef{info_->getName(reg)}.ends_with("_HI16")) continue;
    std::vector<llvm::MCRegister>& bank = members.by_bank[place->kind == RegisterKind::agpr ? 1 : 0];
    bank.resize(std::max<std::size_t>(bank.size(), place->first + 1));
    bank[place->first] = reg;
  }
  using enum RegisterKind;
  const auto& [vgprs, agprs] = members.by_bank;
  const RegisterKind with_agprs = vgprs.empty() ? agpr : avgpr;
  const RegisterKind without = vgprs.empty() ? sgpr : vgpr;
  members.value = {agprs.empty() ? without : with_agprs,
                   static_cast<std::uint32_t>(llvm::alignTo(info_->getRegSizeInBits(kind).getFixedValue(), 16))};
  return members;
}

Value RegisterNames::value_of(const llvm::TargetRegisterClass& kind) { return members_of(kind).value; }

llvm::MCRegister RegisterNames::member_at(const llvm::TargetRegisterClass& kind, Register place) {
  const std::vector<llvm::MCRegister>& bank = members_of(kind).by_bank[place.kind == RegisterKind::agpr ? 1 : 0];
  return place.first < bank.size() ? bank[place.first] : llvm::MCRegister{};
}

}  // namespace regbudget::plugin
