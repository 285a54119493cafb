// The bundles of a function whose moves the host makes, so that each value has one run of registers.
#pragma once

#include <regbudget/analysis/detail/assign/coalescer.hpp>
#include <regbudget/analysis/detail/assign/flights.hpp>
#include <regbudget/analysis/detail/assign/tie_coalescer.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <vector>

namespace regbudget::detail {

// The weight of a copy of one register in a loop. One outside has 1, and each further loop multiplies it by 8.
inline constexpr u32 in_a_loop = 8;

class ValueBundles {
 public:
  // Only ties are coalesced so far. TieCoalescer explains `spreads_fixed`.
  ValueBundles(const Target& target, const Liveness& liveness, File file, bool spreads_fixed = true)
      : liveness_(&liveness) {
    const Function& function = liveness.function();
    std::vector<LiveSegment> segments = SegmentFinder{liveness, file}.find();
    add_flights(file, segments);
    TieCoalescer tied{target, function, file, spreads_fixed, segments};
    overwritten = tied.overwritten;
    live = LiveBundles::of(target, function, file, segments, [&](ValueId id) { return tied.leader(id); });
  }

  // One for each copy and each input of a phi.
  [[nodiscard]] std::vector<CopyHint> hints() const {
    const Function& function = liveness_->function();
    std::vector<CopyHint> all;
    each_move(function, [&](InstructionId id, u32 /*number*/, const Operand& input, const Operand& result) {
      const Maybe<BundleRegister> from = live.of_value[input.value.index];
      const Maybe<BundleRegister> to = live.of_value[result.value.index];
      const Maybe<int> distance = distance_to_coincide(input, result);
      if (!from || !to || from->bundle == to->bundle || !distance || input.tied_to) return;
      const u32 depth = liveness_->loops().depth(input.from.value_or(function.instruction(id).block));
      all.push_back({to->bundle, from->bundle,
                     *distance + static_cast<int>(from->offset) - static_cast<int>(to->offset),
                     input.parts.register_count() << (3 * lesser(depth, 5U))});
    });
    return all;
  }

  // Coalesces copies and phis too, those in the deepest loops first. False if there was none to coalesce.
  bool coalesce_copies() {
    std::vector<CopyHint> moves = hints();
    if (moves.empty()) return false;
    sort_stably(moves, [](const CopyHint& hint) { return ~hint.weight; });
    Coalescer coalescer{live, writes()};
    bool has_merged = false;
    for (const CopyHint& move : moves) {
      // A fixed bundle could grow past its bank, or into reserved registers.
      if (coalescer.merged(move.bundle).fixed || coalescer.merged(move.other).fixed) continue;
      has_merged |= coalescer.merge({move.bundle, static_cast<u32>(greater(-move.distance, 0))},
                                    {move.other, static_cast<u32>(greater(move.distance, 0))});
    }
    std::vector<BundleRegister> new_ids;
    live = coalescer.finish(new_ids);
    return has_merged;
  }

  LiveBundles live;
  // See `TieCoalescer::overwritten`. If there is one, no assignment is correct.
  Maybe<ValueId> overwritten;

 private:
  // A copy or a phi waits as any other reader does, since the host may have to make its move.
  void add_flights(File file, std::vector<LiveSegment>& segments) const {
    const Function& function = liveness_->function();
    FlightFinder flights{function};
    const std::size_t before = segments.size();
    for (const InstructionId id : function.instructions()) {
      for (const Operand& load : function.operands(id)) {
        if (!load.in_flight || file_of(function.value(load.value).kind) != file) continue;
        const RegisterMask registers = register_mask(load.parts.mask);
        const auto names_it = [&](const Operand& other) {
          return other.value == load.value && (other.is_def || !other.undef) &&
                 (register_mask(other.parts.mask) & registers) != 0;
        };
        const auto waits = [&](InstructionId later) { return std::ranges::any_of(function.operands(later), names_it); };
        for (const Interval busy : flights.find(id, waits))
          segments.push_back({load.value, busy.start, busy.stop, registers});
      }
    }
    if (segments.size() != before) remove_overlaps(segments);
  }

  static void remove_overlaps(std::vector<LiveSegment>& segments) {
    std::ranges::sort(segments, {}, [](const LiveSegment& segment) { return std::pair{segment.value, segment.start}; });
    std::vector<LiveSegment> apart;
    for (std::size_t next = 0; next < segments.size();) {
      const ValueId value = segments[next].value;
      std::array<Intervals, 32> by_register;
      for (; next < segments.size() && segments[next].value == value; ++next) {
        for (RegisterMask rest = segments[next].registers; rest != 0; rest &= rest - 1)
          by_register[lowest_bit(rest)].add({segments[next].start, segments[next].stop});
      }
      for (u32 number = 0; number < by_register.size(); ++number) {
        for (const Interval own : by_register[number].all())
          apart.push_back({value, own.start, own.stop, 1U << number});
      }
    }
    segments = std::move(apart);
  }

  [[nodiscard]] std::vector<BundleWrite> writes() const {
    const Function& function = liveness_->function();
    std::vector<BundleWrite> all;
    for (const ValueId id : function.values()) {
      if (live.of_value[id.index] && function.value(id).argument)
        all.push_back({live.of_value[id.index]->bundle, 0, whole_mask(function.value(id))});
    }
    for (const InstructionId id : function.instructions()) {
      for (const Operand& operand : function.operands(id)) {
        if (live.of_value[operand.value.index]) add_writes(id, operand, all);
      }
    }
    return all;
  }

  void add_writes(InstructionId id, const Operand& operand, std::vector<BundleWrite>& all) const {
    const Function& function = liveness_->function();
    const std::span<const Operand> operands = function.operands(id);
    const BlockId block = function.instruction(id).block;
    const ProgPoint reads = read_point(block, id);
    const auto add = [&](const Operand& result, ProgPoint point, Maybe<BundleRegister> source = {}) {
      all.push_back({live.of_value[result.value.index]->bundle, point, register_mask(result.parts.mask), source});
    };
    if (const Maybe<u32> number = partner_of(operand)) {
      // Unless the two were coalesced, the result is there before the inputs are read.
      if (live.of_value[operand.value.index] != live.of_value[operands[*number].value.index] ||
          distance_to_coincide(operand, operands[*number]) != 0)
        add(operands[*number], reads);
    }
    if (!operand.is_def) return;
    if (function.instruction(id).is_phi) {
      add(operand, entry_point(block, function.instructions(block)));
      return;
    }
    if (operand.early_clobber) add(operand, reads);
    const Operand& input = function.instruction(id).is_copy ? copy_input(function, id) : operand;
    const bool is_move = function.instruction(id).is_copy && moves_whole_registers(function, input, operand) &&
                         !input.undef && live.of_value[input.value.index];
    add(operand, reads + 1,
        is_move ? *live.of_value[input.value.index] + first_register(input) : Maybe<BundleRegister>{});
  }

  const Liveness* liveness_;
};

}  // namespace regbudget::detail
