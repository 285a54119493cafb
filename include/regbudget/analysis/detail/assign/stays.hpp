// When each value occupies which of its registers.
//
// Time runs through the function in layout order. A block has one point for its entry, where its phis write, and each
// instruction has two: its reads, and then its writes. A result takes its write point even if it is dead, and an
// early-clobber one takes the read point too. One walk upward finds every stay, in time linear in the live sets.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/assign/operands.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <vector>

namespace regbudget::detail {

using Point = u32;

constexpr Point entry_point(BlockId block, Region region) { return (2 * region.first.index) + block.index; }
constexpr Point read_point(BlockId block, InstructionId id) { return (2 * id.index) + block.index + 1; }
inline Point point_count(const Function& function) {
  return (2 * function.instructions().size()) + function.blocks().size();
}

// Some registers of a value are occupied from `start` up to, but without, `stop`.
struct Stay {
  ValueId value{};
  Point start = 0;
  Point stop = 0;
  RegisterMask registers = 0;
  // False if some assignment might do without it, so that no lower bound may count it.
  bool is_certain = true;
};

class StayFinder {
 public:
  // Only the SGPRs, or only the vector registers.
  StayFinder(const Liveness& liveness, bool scalar)
      : liveness_(&liveness),
        scalar_(scalar),
        occupied_(liveness.function().values().size()),
        wanted_(occupied_.size()),
        parts_(occupied_.size()) {
    const Function& function = liveness.function();
    u32 registers = 0;
    first_stop_.reserve(occupied_.size());
    for (const ValueId id : function.values()) {
      first_stop_.push_back(registers);
      registers += is_ours(id) ? width_of(function.value(id)) : 0;
    }
    stops_.resize(registers);
  }

  std::vector<Stay> find() && {
    const Function& function = liveness_->function();
    for (u32 index = function.blocks().size(); index-- > 0;) walk({index});
    for (const ValueId id : function.values()) {
      if (!is_ours(id)) continue;
      // The caller writes every argument, whether or not it is read.
      if (function.value(id).argument) occupy(id, whole_mask(function.value(id)), 1);
      occupy(id, 0, 0);
    }
    return std::move(stays_);
  }

 private:
  [[nodiscard]] bool is_ours(ValueId id) const {
    return (liveness_->function().value(id).kind == RegisterKind::sgpr) == scalar_;
  }

  // From here upward, before `point`, the value has `registers`.
  void occupy(ValueId id, RegisterMask registers, Point point) {
    const RegisterMask before = std::exchange(occupied_[id.index], registers);
    const std::span<Point> stops = std::span{stops_}.subspan(first_stop_[id.index]);
    for (RegisterMask freed = before & ~registers; freed != 0;) {
      Stay stay{id, point, stops[lowest_bit(freed)]};
      for (RegisterMask rest = freed; rest != 0; rest &= rest - 1) {
        if (stops[lowest_bit(rest)] == stay.stop) stay.registers |= 1U << lowest_bit(rest);
      }
      freed &= ~stay.registers;
      if (stay.start < stay.stop) stays_.push_back(stay);
    }
    for (RegisterMask taken = registers & ~before; taken != 0; taken &= taken - 1) stops[lowest_bit(taken)] = point;
  }

  // What stays live from one block into the next keeps one stay.
  void enter_from_below(BlockId block, Point end) {
    const std::span<const LiveParts> live = liveness_->live_out(block);
    for (const LiveParts& entry : live) wanted_[entry.value.index] = entry.parts.mask;
    for (const ValueId id : at_entry_) {
      if (wanted_[id.index] != 0) continue;
      parts_[id.index] = 0;
      occupy(id, 0, end);
    }
    for (const LiveParts& entry : live) {
      wanted_[entry.value.index] = 0;
      if (is_ours(entry.value)) occupy(entry.value, register_mask(parts_[entry.value.index] = entry.parts.mask), end);
    }
    at_entry_.clear();
    for (const LiveParts& entry : liveness_->live_in(block)) {
      if (is_ours(entry.value)) at_entry_.push_back(entry.value);
    }
  }

  // A tied result has its read point already, through its input or through the copy that the tie gets.
  [[nodiscard]] RegisterMask clobbered_early(InstructionId id, ValueId value) const {
    const std::span<const Operand> operands = liveness_->function().operands(id);
    u64 parts = 0;
    for (u32 number = 0; number < operands.size(); ++number) {
      if (operands[number].value != value || !operands[number].early_clobber) continue;
      const auto is_tied_here = [&](const Operand& input) { return input.tied_to == number && !input.undef; };
      if (std::none_of(operands.begin(), operands.end(), is_tied_here)) parts |= operands[number].parts.mask;
    }
    return register_mask(parts);
  }

  void walk(BlockId block) {
    const Function& function = liveness_->function();
    const Region region = function.instructions(block);
    enter_from_below(block, read_point(block, region.last));
    for (u32 index = region.last.index; index-- > region.first.index;) {
      const Point reads = read_point(block, {index});
      const bool is_phi = function.instruction({index}).is_phi;
      for (const Access& access : access_lists(*liveness_)[index]) {
        if ((access.kind == static_cast<u8>(RegisterKind::sgpr)) != scalar_) continue;
        const ValueId id{access.value};
        const u64 after = std::exchange(parts_[id.index], live_before(access, parts_[id.index]));
        const RegisterMask before = register_mask(parts_[id.index]);
        if (is_phi) {
          // All of a block's phis write at once, on the way in.
          occupy(id, occupied_[id.index] | register_mask(access.written), reads + 2);
          at_entry_.push_back(id);
          continue;
        }
        if (access.written != 0) occupy(id, register_mask(after | access.written), reads + 2);
        occupy(id, before | (access.clobbered_registers != 0 ? clobbered_early({index}, id) : 0), reads + 1);
        if (access.clobbered_registers != 0) occupy(id, before, reads);
      }
    }
  }

  const Liveness* liveness_;
  bool scalar_;
  // By value.
  std::vector<RegisterMask> occupied_;
  std::vector<u64> wanted_;
  std::vector<u64> parts_;
  std::vector<u32> first_stop_;
  // For each register of each value, where its open stay stops.
  std::vector<Point> stops_;
  // The values that occupy registers at the entry of the block below.
  std::vector<ValueId> at_entry_;
  std::vector<Stay> stays_;
};

}  // namespace regbudget::detail
