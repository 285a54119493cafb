// Finds a read of a value that something else has overwritten. It shares nothing with the assignment or with liveness.
//
// From each read of 16 bits it walks back along every path to the nearest definition, and notes whether another value's
// write to that register lies between. Each block is visited at most twice for each part, once on a path without
// such a write (clean) and once on a path with one (dirty).
#pragma once

#include <algorithm>
#include <regbudget/analysis/assignment.hpp>
#include <regbudget/analysis/detail/assign/operands.hpp>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

namespace regbudget::detail {

struct Overwrite {
  InstructionId reader{};
  ValueId value{};
  ValueId by{};
};

class OverwriteFinder {
 public:
  OverwriteFinder(const Function& function, std::span<const Register> registers)
      : function_(&function), registers_(registers), visited_(std::size_t{2} * function.blocks().size(), none) {
    for (const InstructionId id : function.instructions()) note_instruction(id);
    std::sort(writes_.begin(), writes_.end());
    std::sort(definitions_.begin(), definitions_.end());
    std::sort(reads_.begin(), reads_.end());
    for (const ValueId id : function.values()) {
      for (u32 number = 0; function.value(id).argument && number < width_of(function.value(id)); ++number)
        arguments_.emplace_back(register_key(id, 2 * number), id);
    }
    std::sort(arguments_.begin(), arguments_.end());
  }

  // The overwritten read that comes first in the function.
  Maybe<Overwrite> find() && {
    Maybe<Overwrite> first;
    for (std::size_t i = 0; i < reads_.size(); ++i) {
      const Read& read = reads_[i];
      if (i > 0 && reads_[i - 1].part != read.part) ++search_;
      if (first && first->reader <= read.reader) continue;
      if (const Maybe<ValueId> by = overwriter(read)) first = Overwrite{read.reader, value_of(read.part), *by};
    }
    return first;
  }

 private:
  // The order of events within an instruction. A phi's result is written at the first moment of its block.
  enum Moment : u8 { on_entry, copy_reads, copy_writes, tie_reads, early_writes, reads, writes, moments };
  using Time = u64;
  // 16 bits of a value.
  using PartKey = u64;

  struct Write {
    u64 register_key;
    Time time;
    ValueId by;
    // For the copy of a tie, the parts of its own value whose earlier contents it overwrites.
    u64 own_parts;

    friend auto operator<=>(const Write&, const Write&) = default;
  };

  struct Definition {
    PartKey part;
    Time time;
    // False where an `undef` definition of other parts discards this one.
    bool holds;

    friend auto operator<=>(const Definition&, const Definition&) = default;
  };

  struct Read {
    PartKey part;
    InstructionId reader;
    BlockId block;
    Time time;

    friend auto operator<=>(const Read&, const Read&) = default;
  };

  static Time time_of(InstructionId id, Moment moment) { return (Time{id.index} * moments) + moment; }
  static PartKey part_key(ValueId id, u32 half) { return (u64{id.index} * 64) + half; }
  static ValueId value_of(PartKey part) { return {static_cast<u32>(part / 64)}; }

  [[nodiscard]] u64 register_key(ValueId id, u32 half) const {
    const Register& place = registers_[id.index];
    return (u64{static_cast<u8>(place.kind)} << 40) + place.first + (half / 2);
  }

  template <class Visit>
  static void each_half(u64 parts, Visit visit) {
    for (; parts != 0; parts &= parts - 1) visit(lowest_bit(parts));
  }

  void note_write(const Operand& result, Time time) {
    const u64 own_parts = time % moments == copy_writes ? result.parts.mask : 0;
    each_half(register_mask(result.parts.mask), [&](u32 number) {
      writes_.push_back({register_key(result.value, 2 * number), time, result.value, own_parts});
    });
  }

  // True for a copy or a phi whose every input is in place, so that it does nothing.
  [[nodiscard]] bool is_identity_move(InstructionId id) const {
    const Instruction& instruction = function_->instruction(id);
    if (!instruction.is_copy && !instruction.is_phi) return false;
    const std::span<const Operand> operands = function_->operands(id);
    return std::all_of(operands.begin(), operands.end(), [&](const Operand& input) {
      return input.is_def || coincide(registers_, input, *destination_of(*function_, id, input));
    });
  }

  void note_use(InstructionId id, const Operand& input) {
    const Operand* tied = input.tied_to ? destination_of(*function_, id, input) : nullptr;
    const bool is_copied = tied != nullptr && !coincide(registers_, input, *tied);
    const Moment of_tie = is_copied ? copy_reads : tie_reads;
    Read read{0, id, function_->instruction(id).block, time_of(id, tied != nullptr ? of_tie : reads)};
    if (input.from) read = {0, id, *input.from, time_of(function_->instructions(*input.from).last, on_entry)};
    each_half(input.parts.mask, [&](u32 half) {
      read.part = part_key(input.value, half);
      reads_.push_back(read);
    });
    if (is_copied) note_write(*tied, time_of(id, copy_writes));
  }

  void note_instruction(InstructionId id) {
    const Instruction& instruction = function_->instruction(id);
    const Time written =
        instruction.is_phi ? time_of(function_->instructions(instruction.block).first, on_entry) : time_of(id, writes);
    for (const Operand& operand : function_->operands(id)) {
      if (!operand.is_def) {
        if (!operand.undef) note_use(id, operand);
        continue;
      }
      if (!is_identity_move(id)) note_write(operand, written);
      if (operand.early_clobber && !instruction.is_phi) note_write(operand, time_of(id, early_writes));
      const u64 whole = Parts::halves(0, function_->value(operand.value).bits / 16).mask;
      each_half(operand.undef ? whole : operand.parts.mask, [&](u32 half) {
        definitions_.push_back({part_key(operand.value, half), written, ((operand.parts.mask >> half) & 1) != 0});
      });
    }
  }

  // The last of `sorted` that is below `key`, or null.
  template <class T>
  static const T* last_below(const std::vector<T>& sorted, const T& key) {
    const auto found = std::lower_bound(sorted.begin(), sorted.end(), key);
    return found == sorted.begin() ? nullptr : &*std::prev(found);
  }

  // Another value that writes the register of `part` from `start` up to `stop`.
  [[nodiscard]] Maybe<ValueId> foreign_write(PartKey part, Time start, Time stop) const {
    const u64 key = register_key(value_of(part), part % 64);
    for (auto write = std::lower_bound(writes_.begin(), writes_.end(), Write{key, start, {}, 0});
         write != writes_.end() && write->register_key == key && write->time < stop; ++write) {
      if (write->by != value_of(part) || ((write->own_parts >> (part % 64)) & 1) != 0) return write->by;
    }
    return {};
  }

  // Another argument that arrives in the register of `part`.
  [[nodiscard]] Maybe<ValueId> other_argument(PartKey part) const {
    const u64 key = register_key(value_of(part), part % 64);
    for (auto other = std::lower_bound(arguments_.begin(), arguments_.end(), std::pair{key, ValueId{}});
         other != arguments_.end() && other->first == key; ++other) {
      if (other->second != value_of(part)) return other->second;
    }
    return {};
  }

  Maybe<ValueId> overwriter(const Read& read) {
    pending_.assign(1, {read.block, read.time, {}});
    while (!pending_.empty()) {
      auto [block, stop, dirtied_by] = pending_.back();
      pending_.pop_back();
      const Time entry = time_of(function_->instructions(block).first, on_entry);
      const Definition* nearest = last_below(definitions_, {read.part, stop, false});
      const bool is_here = nearest != nullptr && nearest->part == read.part && nearest->time >= entry;
      if (!dirtied_by) dirtied_by = foreign_write(read.part, is_here ? nearest->time : entry, stop);
      if (is_here && nearest->holds && dirtied_by) return dirtied_by;
      if (is_here) continue;
      if (block.index == 0 && function_->value(value_of(read.part)).argument) {
        if (const Maybe<ValueId> by = dirtied_by ? dirtied_by : other_argument(read.part)) return by;
      }
      if (std::exchange(visited_[(std::size_t{2} * block.index) + (dirtied_by ? 1 : 0)], search_) == search_) continue;
      for (const Edge& edge : function_->control_flow().edges_to(block))
        pending_.emplace_back(edge.from, time_of(function_->instructions(edge.from).last, on_entry), dirtied_by);
    }
    return {};
  }

  const Function* function_;
  std::span<const Register> registers_;
  std::vector<Write> writes_;
  std::vector<Definition> definitions_;
  std::vector<Read> reads_;
  std::vector<std::pair<u64, ValueId>> arguments_;
  // For each block, clean and dirty, the last search that went on to its predecessors.
  std::vector<u32> visited_;
  u32 search_ = 0;
  std::vector<std::tuple<BlockId, Time, Maybe<ValueId>>> pending_;
};

}  // namespace regbudget::detail
