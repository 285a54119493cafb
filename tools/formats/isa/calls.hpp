// Whom a finished function calls.
#pragma once

#include <array>
#include <map>

#include "formats/isa/code.hpp"

namespace regbudget::tool::isa {

class CallFinder {
 public:
  explicit CallFinder(const KernelFacts& kernel) : is_kernel_(kernel.is_started_by_hardware) { holds_.fill(none); }

  // For a call, returns its `Step::callee`.
  std::uint32_t add(const Operation& operation, const Statement& statement);
  // A line of `llvm-objdump --reloc`, which names what the instruction above it refers to.
  void add_relocation(const Statement& statement);
  // A compiler begins every function that is called by waiting for its caller's loads, and may end it in a trap.
  [[nodiscard]] bool returns() const { return !is_kernel_ && sets_pc_ && (begins_with_wait_ || !ends_program_); }
  // Only the steps that are still calls count.
  void finish(Code& code) const;

 private:
  // An address that the code works out, which may be that of a function.
  struct Formed {
    CallTarget target{};
    // In a disassembly: what s_getpc gave, and where the distance from there is encoded.
    Maybe<std::uint64_t> origin{};
    Maybe<std::uint64_t> literal{};
    bool has_distance = false;
    // It is the slot of the global offset table that holds the address.
    bool is_slot = false;
  };

  [[nodiscard]] std::uint32_t held_by(const Operation& operation, std::uint8_t operand) const;
  // The address that the instruction leaves in its result, or none.
  std::uint32_t result_of(const Operation& operation, const Statement& statement);
  std::uint32_t through_lane(const Operation& operation);
  std::uint32_t callee_of(const Operation& operation, const Statement& statement);
  static void add_distance(Formed& formed, const Statement& statement);

  bool is_kernel_;
  bool has_code_ = false;
  bool begins_with_wait_ = false;
  bool ends_program_ = false;
  bool sets_pc_ = false;
  std::vector<Formed> formed_;
  // An index into `formed_` for each SGPR and each lane that holds the low half of one.
  std::array<std::uint32_t, first_vgpr> holds_{};
  std::map<std::pair<Register, std::string_view>, std::uint32_t> lanes_;
};

}  // namespace regbudget::tool::isa
