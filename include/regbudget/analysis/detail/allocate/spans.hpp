// Cuts the life of each register of each variable into spans, which are spilled or not as a whole.
//
// A unit is one register of a variable. A cluster is the program points from one gap to the next. A span is needed if
// an instruction of its cluster names the unit, or if a load is in flight in it. The first and the last cluster of a
// block have spans of their own, since no move goes on an edge: a unit is in one place at both ends of it.
#pragma once

#include <regbudget/analysis/detail/allocate/variables.hpp>
#include <regbudget/analysis/ir/disjoint_sets.hpp>
#include <vector>

namespace regbudget::detail {

using UnitId = Id<struct UnitKind>;
using SpanId = Id<struct SpanKind>;

struct Span {
  ProgPoint start = 0;
  ProgPoint stop = 0;
  double weight = 0;
  bool is_needed = false;
  bool is_at_block_end = false;
  // The unit lives on from the span before it, across a gap.
  bool follows = false;
  // The unit changes in it, as it may anywhere in a flight.
  bool is_written = false;
  bool is_in_flight = false;
  // The spiller has chosen it, for the pressure in it.
  bool is_chosen = false;
  // That, or it is cheaper so.
  bool is_spilled = false;
};

// An operand that must be in registers, or an argument.
struct Touch {
  ProgPoint point = 0;
  BundleRegister first{};
  // From `first` on.
  RegisterMask registers = 0;
  bool is_def = false;
  Bundle rules{};
};

class Spans {
 public:
  Spans(const FileTask& task, const Variables& variables) : task_(&task) {
    find_clusters();
    find_touches(variables.live);
    for (const Bundle& bundle : variables.live.bundles) {
      first_unit_.push_back({size_of(owners_)});
      for (u32 offset = 0; offset < bundle.width; ++offset) owners_.push_back({{size_of(first_unit_) - 1}, offset});
    }
    live_.resize(owners_.size());
    std::vector<std::vector<Interval>> needs(owners_.size());
    for (const BundleSegment& segment : variables.live.segments | std::views::reverse) {
      if (!variables.is_rigid[segment.bundle.index]) {
        each_unit({segment.bundle}, segment.registers,
                  [&](UnitId id) { live_[id.index].add({segment.start, segment.stop}); });
      }
    }
    const auto need = [&](BundleRegister first, RegisterMask registers, Interval points) {
      if (variables.is_rigid[first.bundle.index]) return;
      const Interval clusters{points_[points.start].cluster.start, points_[points.stop - 1].cluster.stop};
      each_unit(first, registers, [&](UnitId id) { needs[id.index].push_back(clusters); });
    };
    for (const Touch& touch : touches) need(touch.first, touch.registers, {touch.point, touch.point + 1});
    for (const BundleSegment& flight : variables.flights)
      need({flight.bundle}, flight.registers, {flight.start, flight.stop});
    for (const UnitId id : units()) cut(id, needs[id.index]);
    for (const UnitId id : units()) link_edges(id);
    mark_writes(variables);
  }

  [[nodiscard]] IdRange<UnitId> units() const { return {{0}, {size_of(owners_)}}; }
  [[nodiscard]] UnitId unit(BundleRegister own) const { return {first_unit_[own.bundle.index].index + own.offset}; }
  [[nodiscard]] BundleRegister owner(UnitId id) const { return owners_[id.index]; }
  [[nodiscard]] const Intervals& live(UnitId id) const { return live_[id.index]; }
  [[nodiscard]] IdRange<SpanId> of(UnitId id) const { return {{spans_.start(id.index)}, {spans_.start(id.index + 1)}}; }
  [[nodiscard]] u32 size() const { return size_of(spans_.all()); }
  Span& operator[](SpanId id) { return spans_.all()[id.index]; }
  const Span& operator[](SpanId id) const { return spans_.all()[id.index]; }
  // The spans at the two ends of each edge that the unit is live on.
  [[nodiscard]] std::span<const std::pair<SpanId, SpanId>> edges(UnitId id) const { return edges_[id.index]; }
  [[nodiscard]] double weight(ProgPoint point) const {
    return task_->lowered->blocks[points_[point].block.index].weight;
  }
  [[nodiscard]] InstructionId instruction_at(ProgPoint point) const {
    const BlockId block = points_[point].block;
    return greater(InstructionId{saturating_sub(point, block.index + 1) / 2},
                   task_->function().instructions(block).first);
  }

  // The unit must be live or needed there.
  [[nodiscard]] SpanId at(UnitId id, ProgPoint point) const {
    return *std::ranges::upper_bound(of(id), point, {}, [&](SpanId span) { return (*this)[span].stop; });
  }

  template <class Visit>
  void each_unit(BundleRegister first, RegisterMask registers, Visit visit) const {
    for (; registers != 0; registers &= registers - 1) visit(unit(first + lowest_bit(registers)));
  }

  // The parts of `span` in which its unit is live.
  template <class Visit>
  void each_live_part(UnitId id, const Span& span, Visit visit) const {
    for (const Interval live : live_[id.index].from(span.start)) {
      if (live.start >= span.stop) return;
      visit(Interval{greater(live.start, span.start), lesser(live.stop, span.stop)});
    }
  }

  std::vector<Touch> touches;

 private:
  struct Point {
    BlockId block{};
    Interval cluster{};
    // No span that has this point goes further.
    ProgPoint limit = 0;
    bool is_at_block_end = false;
  };

  void find_clusters() {
    const Function& function = task_->function();
    std::vector<ProgPoint> bounds;
    for (const BlockId block : function.blocks()) {
      const Region region = function.instructions(block);
      bounds.assign(1, entry_point(block, region));
      for (const InstructionId id : region) {
        if ((*task_)[id].follows_gap) bounds.push_back(read_point(block, id));
      }
      bounds.push_back(read_point(block, region.last));
      for (std::size_t i = 0; i + 1 < bounds.size(); ++i) {
        const bool is_at_end = i == 0 || i + 2 == bounds.size();
        points_.resize(bounds[i + 1],
                       {block, {bounds[i], bounds[i + 1]}, bounds[is_at_end ? i + 1 : bounds.size() - 2], is_at_end});
      }
    }
  }

  void find_touches(const LiveBundles& live) {
    const Function& function = task_->function();
    const auto add = [&](const Operand& operand, ProgPoint point) {
      const Maybe<BundleRegister>& own = live.of_value[operand.value.index];
      if (!own) return;
      Bundle rules = bundle_for(*task_->target, slice_of(function.value(operand.value), operand));
      rules.named = rules.width;
      touches.push_back({point, *own + first_register(operand), u32_max >> (32 - rules.width), operand.is_def, rules});
    };
    for (const ValueId id : function.values()) {
      if (function.value(id).argument) add(def(id, Parts::halves(0, function.value(id).bits / 16)), 0);
    }
    for (const InstructionId id : function.instructions()) {
      if ((*task_)[id].opcode == Opcode::copies) continue;
      for (const Operand& operand : function.operands(id)) add(operand, task_->reads(id));
    }
  }

  void cut(UnitId id, std::vector<Interval>& needs) {
    std::ranges::sort(needs, {}, &Interval::start);
    const Intervals& live = live_[id.index];
    Intervals covered = live;
    for (const Interval need : needs) covered.add(need);
    auto next = needs.begin();
    ProgPoint needed_until = 0;
    for (const Interval whole : covered.all()) {
      for (ProgPoint start = whole.start; start < whole.stop;) {
        for (; next != needs.end() && next->start < greater(start + 1, needed_until); ++next)
          needed_until = greater(needed_until, next->stop);
        const Point& point = points_[start];
        Span span{start, lesser(whole.stop, point.limit), weight(start), start < needed_until, point.is_at_block_end};
        if (span.is_needed) {
          span.stop = lesser(span.stop, needed_until);
        } else {
          // A copy may end the unit's life here, or begin it.
          span.stop = lesser(span.stop, live.from(start).front().stop);
          if (next != needs.end()) span.stop = lesser(span.stop, next->start);
        }
        span.follows =
            start > 0 && points_[start - 1].block == point.block && live.contains(start - 1) && live.contains(start);
        spans_.add(span);
        start = span.stop;
      }
    }
    spans_.close();
  }

  // What is needed at one end of an edge is needed at the other too.
  void link_edges(UnitId id) {
    const Function& function = task_->function();
    const IdRange<SpanId> own = of(id);
    DisjointSets ends{own.size()};
    for (const SpanId to : own) {
      const ProgPoint start = (*this)[to].start;
      const BlockId block = points_[start].block;
      if (start != entry_point(block, function.instructions(block)) || !live_[id.index].contains(start)) continue;
      for (const Edge& edge : function.control_flow().edges_to(block)) {
        const ProgPoint last = read_point(edge.from, function.instructions(edge.from).last) - 1;
        if (!live_[id.index].contains(last)) continue;
        edges_.add({at(id, last), to});
        ends.merge(at(id, last).index - own.first.index, to.index - own.first.index);
      }
    }
    edges_.close();
    const auto leader = [&](SpanId span) -> Span& {
      return (*this)[{own.first.index + ends.find(span.index - own.first.index)}];
    };
    for (const SpanId span : own) leader(span).is_needed |= (*this)[span].is_needed;
    for (const SpanId span : own) (*this)[span].is_needed = leader(span).is_needed;
  }

  void mark_writes(const Variables& variables) {
    const auto mark = [&](BundleRegister first, RegisterMask registers, Interval points, bool is_flight) {
      if (variables.is_rigid[first.bundle.index]) return;
      each_unit(first, registers, [&](UnitId id) {
        for (const SpanId span : IdRange<SpanId>{at(id, points.start), {at(id, points.stop - 1).index + 1}}) {
          (*this)[span].is_written = true;
          (*this)[span].is_in_flight |= is_flight;
        }
      });
    };
    for (const Touch& touch : touches) {
      if (touch.is_def) mark(touch.first, touch.registers, {touch.point, touch.point + 1}, false);
    }
    for (const RegisterCopy& copy : variables.copies) {
      const ProgPoint point = task_->reads(copy.instruction) + 1;
      mark(copy.to, 1, {point, point + 1}, false);
    }
    for (const BundleSegment& flight : variables.flights)
      mark({flight.bundle}, flight.registers, {flight.start, flight.stop}, true);
  }

  const FileTask* task_;
  std::vector<Point> points_;
  // By bundle.
  std::vector<UnitId> first_unit_;
  // By unit. A rigid variable has no life and no spans here.
  std::vector<BundleRegister> owners_;
  std::vector<Intervals> live_;
  Lists<Span> spans_;
  Lists<std::pair<SpanId, SpanId>> edges_;
};

}  // namespace regbudget::detail
