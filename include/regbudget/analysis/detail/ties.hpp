// The registers that tied results hold while their instruction still reads.
//
// Idea: a tied result overwrites its input. If the input is still needed, the allocator first copies it into the
// result's register, and that copy is live together with all that the instruction reads.
// Invariant: a tied result is left out of its access's `clobbered_registers`, since only its tie knows that count.
// Cost: nothing for a function without ties.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/access.hpp>
#include <span>
#include <vector>

namespace regbudget::detail {

class Ties {
 public:
  Ties() = default;

  Ties(const Function& function, Lists<Access>& accesses) {
    if (function.with_ties_.empty()) return;
    std::vector<Tie> ties;
    std::vector<Reads> reads(function.values().size());
    for (const InstructionId id : function.with_ties_) {
      if (!function.instruction(id).is_phi) add(ties, id, function.operands(id), accesses[id.index], reads);
    }
    std::sort(ties.begin(), ties.end(), [](const Tie& a, const Tie& b) { return a.result < b.result; });
    lists_ = {function.instructions().size(), ties, [](const Tie& tie) { return tie.instruction.index; },
              [](const Tie& tie) { return tie; }};
  }

  [[nodiscard]] bool any_in(Region region) const {
    return !lists_.all().empty() && lists_.start(region.first.index) != lists_.start(region.last.index);
  }

  // Calls `visit` with the access of each tied result of `id`, and the registers that it holds beside the inputs.
  // `after` gives the parts of an access's value that are live after the instruction.
  template <class After, class Visit>
  void each_result(InstructionId id, std::span<const Access> accesses, After after, Visit visit) const {
    if (lists_.all().empty()) return;
    const std::span<const Tie> ties = lists_[id.index];
    for (auto tie = ties.begin(); tie != ties.end();) {
      const u32 result = tie->result;
      u32 registers = 0;
      for (; tie != ties.end() && tie->result == result; ++tie)
        registers += tie->own_registers(accesses[tie->input], after(accesses[tie->input]));
      visit(accesses[result], registers);
    }
  }

  // Adds those registers to the reading moment.
  template <class After>
  void add_results(Moments& moments, InstructionId id, std::span<const Access> accesses, After after) const {
    if (!lists_.all().empty()) [[unlikely]]
      moments.reading.add(results(id, accesses, after));
  }

 private:
  template <class After>
  [[nodiscard]] Counts results(InstructionId id, std::span<const Access> accesses, After after) const {
    Counts counts;
    each_result(id, accesses, after, [&](const Access& result, u32 registers) {
      counts.add(result.kind, registers, result.clobbered_registers == 0 ? result.weight : 0);
    });
    return counts;
  }

  struct Tie {
    InstructionId instruction;
    // Positions among the instruction's accesses.
    u32 input = 0;
    u32 result = 0;
    // The result's registers, if it is early-clobber.
    u32 clobbered_registers = 0;
    // The input's parts, and those of them that another operand keeps the result from overwriting.
    u64 parts = 0;
    u64 reserved = 0;

    [[nodiscard]] u32 own_registers(const Access& access, u64 after) const {
      const u64 read = parts & access.read;
      const u32 copied = registers_in(read & (reserved | (after & ~access.written)));
      // An early-clobber result also holds the registers for which the input brings nothing.
      return copied + saturating_sub(clobbered_registers, registers_in(read));
    }
  };

  // How one instruction reads one value.
  struct Reads {
    u32 access = 0;
    u64 untied = 0;
    u64 tied = 0;
  };

  static void add(std::vector<Tie>& ties, InstructionId id, std::span<const Operand> operands,
                  std::span<Access> accesses, std::vector<Reads>& reads) {
    for (u32 i = 0; i < accesses.size(); ++i) reads[accesses[i].value] = {i};
    for (const Operand& operand : operands) {
      if (!operand.is_def && !operand.undef && !operand.tied_to)
        reads[operand.value.index].untied |= operand.parts.mask;
    }
    for (const Operand& operand : operands) {
      if (!operand.tied_to || operand.undef) continue;
      const Operand& result = operands[*operand.tied_to];
      Reads& input = reads[operand.value.index];
      const Tie& tie =
          ties.emplace_back(Tie{.instruction = id,
                                .input = input.access,
                                .result = reads[result.value.index].access,
                                .clobbered_registers = result.early_clobber ? result.parts.register_count() : 0,
                                .parts = operand.parts.mask,
                                .reserved = input.tied | (result.early_clobber ? input.untied : 0)});
      accesses[tie.result].clobbered_registers -= tie.clobbered_registers;
      input.tied |= tie.parts;
    }
  }

  // By instruction and then by result; or no list at all.
  Lists<Tie> lists_;
};

// The moments of instruction `id`, from the parts of every value that are live after it, and their counts.
inline Moments look_up(const Ties& ties, InstructionId id, std::span<const Access> accesses,
                       const std::vector<u64>& parts, const Counts& live) {
  const auto after = [&](const Access& access) { return parts[access.value]; };
  Moments moments{live};
  for (const Access& access : accesses) {
    const u64 counted = after(access);
    moments.apply(access, counted, {live_before(access, counted), counted});
  }
  ties.add_results(moments, id, accesses, after);
  return moments;
}

}  // namespace regbudget::detail
