// The AMDGPU back end's registers and classes in the library's terms. Its headers are private, so names tell the banks.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>

#include <regbudget/analysis/assignment.hpp>
#include <vector>

namespace regbudget::plugin {

class RegisterNames {
 public:
  explicit RegisterNames(const llvm::TargetRegisterInfo& info);

  // Where a physical vector register begins. Nothing for any other register.
  [[nodiscard]] Maybe<Register> place_of(llvm::MCRegister reg) const { return places_[reg.id()]; }
  // The 32-bit vector registers that `reg` overlaps.
  [[nodiscard]] std::uint32_t width_of(llvm::MCRegister reg) const { return widths_[reg.id()]; }
  // Every 32-bit vector register.
  [[nodiscard]] const std::vector<llvm::MCRegister>& singles() const { return singles_; }
  // Every SGPR, by its number.
  [[nodiscard]] const std::vector<llvm::MCRegister>& scalars() const { return scalars_; }
  // The bits of machine_traits.hpp that `reg` holds.
  [[nodiscard]] std::uint32_t state_in(llvm::MCRegister reg) const { return states_[reg.id()]; }

  Value value_of(const llvm::TargetRegisterClass& kind);
  // The register of that class which begins at `place`, if there is one. Of two halves it is the low one.
  llvm::MCRegister member_at(const llvm::TargetRegisterClass& kind, Register place);

 private:
  struct Members {
    Value value;
    // The ArchVGPRs and the AGPRs, by their numbers.
    std::array<std::vector<llvm::MCRegister>, 2> by_bank;
  };

  const Members& members_of(const llvm::TargetRegisterClass& kind);

  const llvm::TargetRegisterInfo* info_;
  std::vector<Maybe<Register>> places_;
  std::vector<std::uint8_t> widths_;
  std::vector<std::uint8_t> states_;
  std::vector<llvm::MCRegister> singles_;
  std::vector<llvm::MCRegister> scalars_;
  llvm::DenseMap<unsigned, Members> classes_;
};

}  // namespace regbudget::plugin
