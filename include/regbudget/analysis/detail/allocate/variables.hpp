// The variables of one register file: its values, coalesced as far as they can be.
//
// Copies that cannot be moves go first, since they must vanish: those inside a cluster, and those of a load in flight.
// The others follow, the most often run first.
#pragma once

#include <regbudget/analysis/detail/allocate/initial_bundles.hpp>
#include <regbudget/analysis/detail/assign/flights.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <vector>

namespace regbudget::detail {

// One register of a parallel copy.
struct RegisterCopy {
  InstructionId instruction{};
  BundleRegister from{};
  BundleRegister to{};
};

struct Variables {
  LiveBundles live;
  // Those that remain, in order.
  std::vector<RegisterCopy> copies;
  // The transfers that read nothing, or write what nobody reads, in order.
  std::vector<InstructionId> idle_transfers;
  std::vector<BundleSegment> flights;
  std::vector<BundleId> lane_vgprs;
  // By bundle, whether it can be neither split nor spilled.
  std::vector<bool> is_rigid;
};

class VariableFinder {
 public:
  explicit VariableFinder(const FileTask& task)
      : task_(&task), function_(&task.function()), initial_(task), coalescer_(initial_.live, initial_.writes) {}

  // Fails with the instruction of a copy that can neither vanish nor be made.
  Result<Variables> run() && {
    const std::vector<RegisterCopy> candidates = find_copies();
    for (const RegisterCopy& copy : copies_) {
      if (!(*task_)[copy.instruction].follows_gap) must_vanish(copy);
    }
    merge_fixed_twins();
    follow_loads();
    if (stuck_) return Error{ErrorCode::impossible_move, "instruction", {}, (*task_)[*stuck_].origin.index};
    for (const RegisterCopy& copy : candidates) coalescer_.merge(copy.from, copy.to);

    std::vector<BundleRegister> new_ids;
    const auto now = [&](BundleRegister old) { return new_ids[old.bundle.index] + old.offset; };
    result_.live = coalescer_.finish(new_ids);
    for (const auto& [instruction, from, to] : copies_) {
      if (now(from) != now(to)) result_.copies.push_back({instruction, now(from), now(to)});
    }
    for (BundleSegment& flight : result_.flights) {
      flight.registers <<= new_ids[flight.bundle.index].offset;
      flight.bundle = new_ids[flight.bundle.index].bundle;
    }
    for (const Bundle& bundle : result_.live.bundles)
      result_.is_rigid.push_back(bundle.named == 0 || is_reserved(task_->options->reserved, bundle));
    for (const BundleId id : initial_.lane_vgprs) {
      result_.lane_vgprs.push_back(new_ids[id.index].bundle);
      result_.is_rigid[new_ids[id.index].bundle.index] = true;
    }
    return std::move(result_);
  }

 private:
  void note_if_idle(InstructionId transfer) {
    for (const Operand& end : function_->operands(transfer)) {
      const Maybe<BundleRegister> own = initial_.first_of(end);
      if (own && !coalescer_.is_live(*own, task_->reads(transfer) + (end.is_def ? 2 : 0)))
        result_.idle_transfers.push_back(transfer);
    }
  }

  // Returns how many registers of `result` carry something. `first` is the copy of its first one.
  u32 add_carried(const RegisterCopy& first, const Operand& result) {
    const auto& [id, from, to] = first;
    u32 carried = 0;
    for (u32 offset = 0; offset < width_of(result); ++offset) {
      if (!coalescer_.is_live(from + offset, task_->reads(id)) ||
          ((register_mask(result.parts.mask) >> (to.offset + offset)) & 1) == 0 ||
          !coalescer_.is_live(to + offset, task_->reads(id) + 2))
        continue;
      ++carried;
      if ((*task_)[id].opcode == Opcode::copies) copies_.push_back({id, from + offset, to + offset});
    }
    return carried;
  }

  // Fills `copies_` with the registers that carry something, and returns one of each pair, the heaviest first.
  std::vector<RegisterCopy> find_copies() {
    std::vector<std::pair<double, RegisterCopy>> pairs;
    for (const InstructionId id : function_->instructions()) {
      const Opcode opcode = (*task_)[id].opcode;
      const std::span<const Operand> operands = function_->operands(id);
      if (opcode == Opcode::transfer) note_if_idle(id);
      if (opcode != Opcode::copies && opcode != Opcode::offer) continue;
      for (u32 number = 0; number < operands.size(); number += 2) {
        const Maybe<BundleRegister> to = initial_.first_of(operands[number]);
        const Maybe<BundleRegister> from = initial_.first_of(operands[number + 1]);
        const u32 carried = to && !operands[number + 1].undef ? add_carried({id, *from, *to}, operands[number]) : 0;
        // An offer that is refused costs registers, but no move.
        if (carried != 0) {
          pairs.emplace_back(task_->weight(id) * (opcode == Opcode::offer ? 0.5 : carried),
                             RegisterCopy{id, *from, *to});
        }
      }
    }
    for (const InstructionId id : initial_.exposed) occupy_undefined_inputs(id);
    sort_stably(pairs, [](const auto& pair) { return -pair.first; });
    std::vector<RegisterCopy> candidates;
    candidates.reserve(pairs.size());
    for (const auto& pair : pairs) candidates.push_back(pair.second);
    return candidates;
  }

  // A result that must be apart from an input must be so also where that holds nothing, or the assembler refuses it.
  void occupy_undefined_inputs(InstructionId id) {
    const ProgPoint point = task_->reads(id);
    for (const Operand& input : function_->operands(id)) {
      const Maybe<BundleRegister> first = input.is_def ? Maybe<BundleRegister>{} : initial_.first_of(input);
      for (u32 offset = 0; first && offset < width_of(input); ++offset) {
        if (!coalescer_.is_live(*first + offset, point)) coalescer_.occupy(*first + offset, {point, point + 1});
      }
    }
  }

  // Two operands may be fixed to one register if they read the same bits.
  void merge_fixed_twins() {
    std::vector<std::pair<u32, RegisterCopy>> fixed;
    for (const RegisterCopy& copy : copies_) {
      const Maybe<u32> first = coalescer_.merged(copy.to.bundle).fixed;
      if (!first) continue;
      if (!fixed.empty() && fixed.back().second.instruction != copy.instruction) fixed.clear();
      const u32 number = *first + coalescer_.position(copy.to).offset;
      for (const auto& [other_number, other] : fixed) {
        if (other_number == number) coalescer_.merge(copy.to, other.to);
      }
      fixed.emplace_back(number, copy);
    }
  }

  void must_vanish(const RegisterCopy& copy) {
    if (coalescer_.position(copy.from) == coalescer_.position(copy.to)) return;
    const bool is_merged = coalescer_.merge(copy.from, copy.to);
    has_merged_ |= is_merged;
    if (!is_merged && !stuck_) stuck_ = copy.instruction;
  }

  // Each merge gives a load's registers further names, so the flights are followed until none is new.
  void follow_loads() {
    FlightFinder flights{*function_};
    Maybe<InstructionId> overwrites;
    for (has_merged_ = !initial_.loads.empty(); std::exchange(has_merged_, false) && !stuck_;) {
      result_.flights.clear();
      overwrites = {};
      for (const auto& [id, load] : initial_.loads) {
        const auto waits = [&, own = load](InstructionId later) { return ends_flight(later, *own, overwrites); };
        for (const Interval busy : flights.find(id, waits)) {
          result_.flights.push_back({initial_.live.of_value[load->value.index]->bundle, busy.start, busy.stop,
                                     register_mask(load->parts.mask)});
        }
      }
    }
    if (!stuck_) stuck_ = overwrites;
    for (const BundleSegment& flight : result_.flights) {
      for (RegisterMask rest = flight.registers; rest != 0; rest &= rest - 1)
        coalescer_.occupy({flight.bundle, lowest_bit(rest)}, {flight.start, flight.stop});
    }
  }

  // `overwrites` is set if the instruction writes registers of the load, or moves them to another file, too early.
  bool ends_flight(InstructionId id, const Operand& load, Maybe<InstructionId>& overwrites) {
    const auto meets = [&](BundleRegister own, RegisterMask registers) {
      const BundleRegister loaded = coalescer_.position(*initial_.live.of_value[load.value.index]);
      const BundleRegister other = coalescer_.position(own);
      return loaded.bundle == other.bundle &&
             ((register_mask(load.parts.mask) << loaded.offset) & (registers << other.offset)) != 0;
    };
    const Opcode opcode = (*task_)[id].opcode;
    if (opcode == Opcode::copies) {
      for (const RegisterCopy& copy : std::ranges::equal_range(copies_, id, {}, &RegisterCopy::instruction)) {
        if (meets(copy.from, 1)) must_vanish(copy);
        if (meets(copy.to, 1) && coalescer_.position(copy.from) != coalescer_.position(copy.to)) overwrites = id;
      }
    }
    if (opcode != Opcode::instruction && opcode != Opcode::transfer) return false;
    bool waits = false;
    bool is_written = false;
    for (const Operand& operand : function_->operands(id)) {
      const Maybe<BundleRegister>& own = initial_.live.of_value[operand.value.index];
      if (!own || !meets(*own, register_mask(operand.parts.mask))) continue;
      const std::vector<ValueId>& holds = task_->lowered->holds;
      // The host waits before it writes the same value again.
      waits |= operand.is_def ? holds[operand.value.index] == holds[load.value.index] : !operand.undef;
      is_written |= operand.is_def;
    }
    if (opcode == Opcode::transfer ? waits || is_written : is_written && !waits) overwrites = id;
    return waits;
  }

  const FileTask* task_;
  const Function* function_;
  Variables result_;
  InitialBundles initial_;
  Coalescer coalescer_;
  std::vector<RegisterCopy> copies_;
  bool has_merged_ = false;
  Maybe<InstructionId> stuck_;
};

}  // namespace regbudget::detail
