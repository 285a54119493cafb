// The live segments of each register of each value.
//
// Program points run through the function in layout order, like LLVM's slot indexes. A block has one for its entry,
// where its phis write, and each instruction has two: its reads, and then its writes. A result is live at its write
// point even if nothing reads it, and an early-clobber one at the read point too.
// Cost: one backward walk, linear in the operands and the blocks' live sets.
#pragma once

#include <algorithm>
#include <regbudget/analysis/detail/assign/operands.hpp>
#include <regbudget/analysis/detail/file.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <vector>

namespace regbudget::detail {

using ProgPoint = u32;

constexpr ProgPoint entry_point(BlockId block, Region region) { return (2 * region.first.index) + block.index; }
constexpr ProgPoint read_point(BlockId block, InstructionId id) { return (2 * id.index) + block.index + 1; }
inline ProgPoint point_count(const Function& function) {
  return (2 * function.instructions().size()) + function.blocks().size();
}

// Some registers of a value are live in [start, stop).
struct LiveSegment {
  ValueId value{};
  ProgPoint start = 0;
  ProgPoint stop = 0;
  RegisterMask registers = 0;
  // False if a better assignment might avoid it, as with the copy for a tie. Lower bounds leave it out then.
  bool is_certain = true;
};

class SegmentFinder {
 public:
  SegmentFinder(const Liveness& liveness, File file)
      : liveness_(&liveness),
        file_(file),
        occupied_(liveness.function().values().size()),
        wanted_(occupied_.size()),
        parts_(occupied_.size()) {
    const Function& function = liveness.function();
    u32 registers = 0;
    first_stop_.reserve(occupied_.size());
    for (const ValueId id : function.values()) {
      first_stop_.push_back(registers);
      registers += is_in_file(id) ? width_of(function.value(id)) : 0;
    }
    stops_.resize(registers);
  }

  std::vector<LiveSegment> find() && {
    const Function& function = liveness_->function();
    for (u32 index = function.blocks().size(); index-- > 0;) walk({index});
    for (const ValueId id : function.values()) {
      if (!is_in_file(id)) continue;
      // The caller writes every argument, whether or not it is read.
      if (function.value(id).argument) occupy(id, whole_mask(function.value(id)), 1);
      occupy(id, 0, 0);
    }
    return std::move(segments_);
  }

 private:
  [[nodiscard]] bool is_in_file(ValueId id) const { return file_of(liveness_->function().value(id).kind) == file_; }

  // The walk goes backward, and just before `point` the value has `registers`. That completes the segments of the
  // registers that it no longer has, and opens segments for the new ones.
  void occupy(ValueId id, RegisterMask registers, ProgPoint point) {
    if (occupied_[id.index] != registers) change_registers(id, registers, point);
  }

  void change_registers(ValueId id, RegisterMask registers, ProgPoint point) {
    const RegisterMask before = std::exchange(occupied_[id.index], registers);
    const std::span<ProgPoint> stops = std::span{stops_}.subspan(first_stop_[id.index]);
    for (RegisterMask freed = before & ~registers; freed != 0;) {
      LiveSegment segment{id, point, stops[lowest_bit(freed)]};
      for (RegisterMask rest = freed; rest != 0; rest &= rest - 1) {
        if (stops[lowest_bit(rest)] == segment.stop) segment.registers |= 1U << lowest_bit(rest);
      }
      freed &= ~segment.registers;
      if (segment.start < segment.stop) segments_.push_back(segment);
    }
    for (RegisterMask taken = registers & ~before; taken != 0; taken &= taken - 1) stops[lowest_bit(taken)] = point;
  }

  // Moves the walk to the end of `block`. A value that is live into the next block in layout keeps its open segment.
  void enter_from_below(BlockId block, ProgPoint end) {
    const std::span<const LiveParts> live = liveness_->live_out(block);
    for (const LiveParts& entry : live) wanted_[entry.value.index] = entry.parts.mask;
    for (const ValueId id : at_entry_) {
      if (wanted_[id.index] != 0) continue;
      parts_[id.index] = 0;
      occupy(id, 0, end);
    }
    for (const LiveParts& entry : live) {
      wanted_[entry.value.index] = 0;
      if (is_in_file(entry.value))
        occupy(entry.value, register_mask(parts_[entry.value.index] = entry.parts.mask), end);
    }
    at_entry_.clear();
    for (const LiveParts& entry : liveness_->live_in(block)) {
      if (is_in_file(entry.value)) at_entry_.push_back(entry.value);
    }
  }

  // The early-clobber registers of `value`. A tied result is left out: its input, or the tie's copy, covers the read
  // point.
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
      const ProgPoint reads = read_point(block, {index});
      const bool is_phi = function.instruction({index}).is_phi;
      for (const Access& access : access_lists(*liveness_)[index]) {
        if (file_of(static_cast<RegisterKind>(access.kind)) != file_) continue;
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
  File file_;
  // By value.
  std::vector<RegisterMask> occupied_;
  std::vector<u64> wanted_;
  std::vector<u64> parts_;
  std::vector<u32> first_stop_;
  // For each register of each value, where its open segment stops.
  std::vector<ProgPoint> stops_;
  // The values that are live at the entry of the next block in layout.
  std::vector<ValueId> at_entry_;
  std::vector<LiveSegment> segments_;
};

}  // namespace regbudget::detail
