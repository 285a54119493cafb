// What gets a place: the pieces into which spilling has split the variables, and the spill slots.
//
// Idea: spans that meet in registers, or that one operand names, form a piece. It has only the rules of its own
// operands. Spilled spans that meet form a slot. Where two pieces or slots meet at a gap, there is a move.
#pragma once

#include <regbudget/analysis/detail/allocate/spans.hpp>
#include <regbudget/analysis/detail/sorting.hpp>
#include <vector>

namespace regbudget::detail {

struct PieceMove {
  InstructionId instruction{};
  // It is part of that copy. Otherwise it is in the gap before the instruction.
  bool is_copy = false;
  BundleRegister from{};
  BundleRegister to{};
};

class Pieces {
 public:
  // Each variable is one piece.
  Pieces(const FileTask& task, const Variables& variables)
      : bundles(variables.live.bundles), segments(variables.live.segments), task_(&task), variables_(&variables) {
    add_copies();
  }

  // `splits` says whether to split the registers that live across a gap too.
  Pieces(const FileTask& task, const Variables& variables, const Spans& spans, auto splits)
      : task_(&task),
        variables_(&variables),
        spans_(&spans),
        of_span_(spans.size()),
        of_rigid_(variables.is_rigid.size()) {
    DisjointSets joined_spans{spans.size()};
    for (const UnitId id : spans.units()) {
      for (const auto& [from, to] : spans.edges(id)) joined_spans.merge(from.index, to.index);
      for (const SpanId own : spans.of(id)) {
        if (!spans[own].follows) continue;
        const Span& before = spans[{own.index - 1}];
        const bool may_split = !before.is_spilled && !(before.is_in_flight && spans[own].is_in_flight);
        if (before.is_spilled == spans[own].is_spilled && !(may_split && splits(spans[own].start)))
          joined_spans.merge(own.index, own.index - 1);
      }
    }
    for (const Touch& touch : spans.touches) {
      if (variables.is_rigid[touch.first.bundle.index]) continue;
      spans.each_unit(touch.first, touch.registers, [&](UnitId id) {
        joined_spans.merge(spans.at(id, touch.point).index, spans.at(spans.unit(touch.first), touch.point).index);
      });
    }
    make_pieces(joined_spans);
    add_rigid_pieces();
    for (const UnitId id : spans.units()) add_slots_and_moves(id, joined_spans);
    add_copies();
  }

  // Where a register of a variable is at `point`.
  [[nodiscard]] BundleRegister at(BundleRegister own, ProgPoint point) const {
    if (spans_ == nullptr) return own;
    if (variables_->is_rigid[own.bundle.index]) return {of_rigid_[own.bundle.index], own.offset};
    return of_span_[spans_->at(spans_->unit(own), point).index];
  }

  [[nodiscard]] bool is_slot(BundleId id) const { return id.index >= bundles.size(); }

  // One for each move between registers.
  [[nodiscard]] std::vector<CopyHint> hints() const {
    constexpr double resolution = 1 << 16;
    std::vector<CopyHint> all;
    for (const PieceMove& move : moves) {
      if (is_slot(move.from.bundle) || is_slot(move.to.bundle) || move.from.bundle == move.to.bundle) continue;
      const CopyHint hint{move.to.bundle, move.from.bundle, static_cast<int>(move.from.offset - move.to.offset),
                          1 + static_cast<u32>(resolution * task_->weight(move.instruction))};
      if (!all.empty() && all.back().bundle == hint.bundle && all.back().other == hint.other &&
          all.back().distance == hint.distance) {
        all.back().weight = saturate(u64{all.back().weight} + hint.weight);
      } else {
        all.push_back(hint);
      }
    }
    sort_stably(all, [](const CopyHint& hint) { return ~hint.weight; });
    return all;
  }

  std::vector<Bundle> bundles;
  std::vector<BundleSegment> segments;
  // The slots have the ids after those of the bundles, and one register each.
  u32 slot_count = 0;
  std::vector<BundleSegment> slot_segments;
  std::vector<PieceMove> moves;

 private:
  void add_copies() {
    for (const auto& [id, from, to] : variables_->copies)
      moves.push_back({id, true, at(from, task_->reads(id)), at(to, task_->reads(id) + 1)});
  }

  void make_pieces(DisjointSets& joined_spans) {
    const Spans& spans = *spans_;
    // By piece, the register of its variable at which it begins.
    std::vector<u32> bases;
    std::vector<BundleId> ids(spans.size(), {none});
    for (const UnitId id : spans.units()) {
      for (const SpanId own : spans.of(id)) {
        BundleId& piece = ids[joined_spans.find(own.index)];
        if (spans[own].is_spilled) continue;
        if (piece.index == none) {
          piece = {size_of(bases)};
          bases.push_back(spans.owner(id).offset);
          bundles.push_back(
              {.kind = variables_->live.bundles[spans.owner(id).bundle.index].kind, .width = 1, .named = 1});
        }
        of_span_[own.index] = {piece, spans.owner(id).offset};
      }
    }
    const auto each_touch = [&](auto visit) {
      for (const Touch& touch : spans.touches) {
        if (!variables_->is_rigid[touch.first.bundle.index]) visit(touch, at(touch.first, touch.point).bundle.index);
      }
    };
    each_touch([&](const Touch& touch, u32 piece) {
      bases[piece] = round_down(bases[piece], touch.rules.alignment);
      bundles[piece].kind = RegisterKind::avgpr;
    });
    each_touch([&](const Touch& touch, u32 piece) {
      bundles[piece] = *joined(bundles[piece], touch.rules, touch.first.offset - bases[piece]);
    });
    for (const UnitId id : spans.units()) {
      for (const SpanId own : spans.of(id)) {
        if (spans[own].is_spilled) continue;
        BundleRegister& place = of_span_[own.index];
        place.offset -= bases[place.bundle.index];
        add_segments(id, own, place, segments);
      }
    }
    join_registers(segments);
  }

  void add_segments(UnitId id, SpanId own, BundleRegister place, std::vector<BundleSegment>& all) const {
    spans_->each_live_part(id, (*spans_)[own], [&](Interval part) {
      const BundleSegment segment{place.bundle, part.start, part.stop, 1U << place.offset};
      if (!all.empty() && all.back().bundle == segment.bundle && all.back().stop == segment.start &&
          all.back().registers == segment.registers) {
        all.back().stop = segment.stop;
      } else {
        all.push_back(segment);
      }
    });
  }

  void add_rigid_pieces() {
    for (u32 index = 0; index < of_rigid_.size(); ++index) {
      if (!variables_->is_rigid[index]) continue;
      of_rigid_[index] = {size_of(bundles)};
      bundles.push_back(variables_->live.bundles[index]);
    }
    for (BundleSegment segment : variables_->live.segments) {
      if (!variables_->is_rigid[segment.bundle.index]) continue;
      segment.bundle = of_rigid_[segment.bundle.index];
      segments.push_back(segment);
    }
  }

  // Whether the gap before `own` is the first after a write in registers.
  [[nodiscard]] bool follows_write(SpanId own) const {
    const auto is_dirty = [&](u32 index) { return (*spans_)[{index}].is_written && !(*spans_)[{index}].is_spilled; };
    return (*spans_)[own].follows && is_dirty(own.index - 1) && !is_dirty(own.index);
  }

  [[nodiscard]] bool leaves_registers(SpanId own) const {
    return (*spans_)[own].follows && (*spans_)[own].is_spilled && !(*spans_)[{own.index - 1}].is_spilled;
  }

  // True if a store after each write runs less than one at each spill. The slot then lives as long as the unit.
  [[nodiscard]] bool stores_early(UnitId id) const {
    const Spans& spans = *spans_;
    double saved = 0;
    for (const SpanId own : spans.of(id)) {
      if (leaves_registers(own)) saved += spans[own].weight;
      if (follows_write(own)) saved -= spans[own].weight;
    }
    // Sums of the same weights in another order may differ in their last bits.
    constexpr double noise = 1e-12;
    return saved > noise && task_->options->allows_scratch &&
           std::ranges::none_of(spans.edges(id), [&](const auto& edge) {
             return spans[edge.first].is_written && !spans[edge.first].is_spilled;
           });
  }

  void add_slots_and_moves(UnitId id, DisjointSets& joined_spans) {
    const Spans& spans = *spans_;
    const IdRange<SpanId> all = spans.of(id);
    const bool is_early = stores_early(id);
    const BundleRegister whole_life{{size_of(bundles) + slot_count}};
    slot_count += is_early ? 1 : 0;
    for (const SpanId own : all) {
      if (spans[own].is_spilled && joined_spans.find(own.index) == own.index)
        of_span_[own.index] = is_early ? whole_life : BundleRegister{{size_of(bundles) + slot_count++}};
    }
    for (const SpanId own : all) {
      BundleRegister& place = of_span_[own.index];
      if (spans[own].is_spilled) place = of_span_[joined_spans.find(own.index)];
      if (spans[own].is_spilled || is_early) add_segments(id, own, is_early ? whole_life : place, slot_segments);
      if (!spans[own].follows) continue;
      const BundleRegister before = of_span_[own.index - 1];
      const InstructionId next = spans.instruction_at(spans[own].start);
      if (is_early && follows_write(own)) moves.push_back({next, false, before, whole_life});
      if (before != place && !(is_early && spans[own].is_spilled)) moves.push_back({next, false, before, place});
    }
  }

  const FileTask* task_;
  const Variables* variables_;
  const Spans* spans_ = nullptr;
  std::vector<BundleRegister> of_span_;
  // By variable.
  std::vector<BundleId> of_rigid_;
};

}  // namespace regbudget::detail
