// What an instruction does to each value, and the pressure that follows.
#pragma once

#include <array>
#include <regbudget/analysis/ir/function.hpp>

namespace regbudget::detail {

// All of one instruction's operands on one value.
struct Access {
  // Only parts that some definition reaches. A phi reads nothing here, but at the end of its predecessors.
  u64 read = 0;
  u64 written = 0;
  u32 value = 0;
  // Summed by operand as in LLVM, so writing one half of a register whose other half lives on counts it twice.
  u32 defined_registers = 0;
  u32 clobbered_registers = 0;
  u8 kind = 0;
  // The tuple weight.
  u8 weight = 0;
  bool discards = false;
};

constexpr u8 tuple_weight(const Value& value) {
  return static_cast<u8>(value.bits > 32 ? divide_up(value.bits, 32) : 0);
}

constexpr u32 registers_in(u64 parts) { return Parts{parts}.register_count(); }

// A pressure that can be indexed by kind: four counts, then four weights.
struct Counts {
  std::array<u32, 8> figures{};

  constexpr void add(u8 kind, u32 registers, u32 weight) {
    figures[kind] += registers;
    figures[kind + 4] += registers != 0 ? weight : 0;
  }

  constexpr void add(const Counts& other) {
    for (u32 i = 0; i < figures.size(); ++i) figures[i] += other.figures[i];
  }

  constexpr void change(u8 kind, u32 weight, u64 from, u64 to) {
    if (from == to) return;
    // Most values are one register, which has no weight and needs no counting.
    if ((from | to) <= 3) {
      figures[kind] += (to != 0 ? 1U : 0U) - (from != 0 ? 1U : 0U);
      if (weight == 0) return;
    } else {
      figures[kind] += registers_in(to) - registers_in(from);
    }
    figures[kind + 4] += (to != 0 ? weight : 0) - (from != 0 ? weight : 0);
  }

  constexpr void raise_to(const Counts& other) {
    for (u32 i = 0; i < figures.size(); ++i) figures[i] = greater(figures[i], other.figures[i]);
  }

  [[nodiscard]] constexpr Pressure pressure() const {
    return {Sgprs{figures[0]}, Vgprs{figures[1]}, Agprs{figures[2]}, Avgprs{figures[3]},
            Sgprs{figures[4]}, Vgprs{figures[5]}, Agprs{figures[6]}, Avgprs{figures[7]}};
  }
};

// The live parts of one value on each side of an instruction.
struct Crossing {
  u64 before;
  u64 after;
};

constexpr u64 live_before(const Access& access, u64 after) { return (after & ~access.written) | access.read; }

// The pressure at an instruction is the larger of two moments. What is live after it never exceeds the second.
struct Moments {
  // What is live before it, and its early-clobber results. ties.hpp adds the copies for tied uses.
  Counts reading;
  // What lives through it, and all of its results.
  Counts writing;

  constexpr explicit Moments(const Counts& start) : reading(start), writing(start) {}

  // Accounts for `access`, whose value the starting counts hold with the parts `counted`.
  constexpr void apply(const Access& access, u64 counted, Crossing live) {
    reading.change(access.kind, access.weight, counted, live.before);
    if (access.written == 0 && counted == live.after) return;
    reading.add(access.kind, access.clobbered_registers, access.weight);
    writing.change(access.kind, access.weight, counted, live.after & ~access.written);
    writing.add(access.kind, access.defined_registers, access.weight);
  }

  [[nodiscard]] constexpr Counts larger() const {
    Counts counts = reading;
    counts.raise_to(writing);
    return counts;
  }
};

// Moves `parts` and their counts `live` up over one instruction, and returns the pressure at it. This is Moments for a
// whole function at a time.
inline Counts step_over(std::span<const Access> accesses, std::vector<u64>& parts, Counts& live) {
  Counts most = live;
  bool clobbers = false;
  for (const Access& access : accesses) {
    const u64 after = parts[access.value];
    const u64 before = parts[access.value] = live_before(access, after);
    if (access.written != 0) {
      most.change(access.kind, access.weight, after, after & ~access.written);
      most.add(access.kind, access.defined_registers, access.weight);
      clobbers = clobbers || access.clobbered_registers != 0;
    }
    live.change(access.kind, access.weight, after, before);
  }
  Counts reading = live;
  for (const Access& access : accesses.first(clobbers ? accesses.size() : 0))
    reading.add(access.kind, access.clobbered_registers, access.weight);
  most.raise_to(reading);
  return most;
}

inline Lists<Access> merge_operands(const Function& function) {
  Lists<Access> accesses;
  accesses.reserve(function.instructions().size(), 3 * function.instructions().size());
  std::vector<u32> latest(function.values().size(), none);
  for (const InstructionId id : function.instructions()) {
    for (const Operand& operand : function.operands(id)) {
      if (!operand.is_def && (operand.undef || operand.from)) continue;
      u32& slot = latest[operand.value.index];
      if (slot == none || slot < accesses.start(id.index)) {
        slot = size_of(accesses.all());
        const Value& value = function.value(operand.value);
        accesses.add(
            {.value = operand.value.index, .kind = static_cast<u8>(value.kind), .weight = tuple_weight(value)});
      }
      Access& access = accesses.all()[slot];
      (operand.is_def ? access.written : access.read) |= operand.parts.mask;
      if (!operand.is_def) continue;
      access.discards = access.discards || operand.undef;
      access.defined_registers += operand.parts.register_count();
      if (operand.early_clobber) access.clobbered_registers += operand.parts.register_count();
    }
    accesses.close();
  }
  return accesses;
}

// The live parts of every value at one point, and their counts.
class LiveSet {
 public:
  explicit LiveSet(const Function& function)
      : function_(&function), parts_(function.values().size()), listed_(parts_.size()) {
    touched_.reserve(parts_.size());
  }

  [[nodiscard]] u64 parts(u32 value) const { return parts_[value]; }
  [[nodiscard]] const std::vector<u64>& parts() const { return parts_; }
  [[nodiscard]] const Counts& counts() const { return counts_; }
  // Holds every live value, and some that no longer are.
  [[nodiscard]] const std::vector<u32>& touched() const { return touched_; }

  template <class Entries>
  void assign(const Entries& entries) {
    for (const u32 value : touched_) parts_[value] = listed_[value] = 0;
    touched_.clear();
    counts_ = {};
    for (const auto& entry : entries) {
      const Value& value = function_->value(entry.value);
      counts_.add(static_cast<u8>(value.kind), entry.parts.register_count(), tuple_weight(value));
      store(entry.value.index, entry.parts.mask);
    }
  }

  void set(const Access& access, u64 parts) {
    counts_.change(access.kind, access.weight, parts_[access.value], parts);
    store(access.value, parts);
  }

  void step_up(std::span<const Access> accesses) {
    for (const Access& access : accesses) set(access, live_before(access, parts_[access.value]));
  }

 private:
  void store(u32 value, u64 parts) {
    parts_[value] = parts;
    if (listed_[value] == 0) touched_.push_back(value);
    listed_[value] = 1;
  }

  const Function* function_;
  std::vector<u64> parts_;
  std::vector<u8> listed_;
  std::vector<u32> touched_;
  Counts counts_;
};

}  // namespace regbudget::detail
