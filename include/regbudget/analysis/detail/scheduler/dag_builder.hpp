// Cuts a block into scheduling regions, and builds the graph of each.
//
// Idea: walk down the region with the current pieces of each value, which are runs of registers with one definition and
// the same readers so far. An operand splits the pieces that it covers in part, and a definition ends those it covers.
// Invariant: every edge points down the given order.
// Cost: linear in the operands, times the pieces of a value, which are at most 32.
#pragma once

#include <algorithm>
#include <array>
#include <regbudget/analysis/detail/assign/operands.hpp>
#include <regbudget/analysis/detail/scheduler/dag.hpp>
#include <regbudget/analysis/ir/program.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

// A definition with `undef` that is the region's first access to its value. Whichever definition of that value comes
// first in a new order takes over the flag, so the parts of a tuple can be made in any order.
struct FirstDef {
  InstructionId instruction;
  ValueId value;
};

class DagBuilder {
 public:
  explicit DagBuilder(const Program& program)
      : program_(&program), live_(program.function()), values_(program.function().values().size()) {}

  // Calls `visit(region, dag, first_defs)` for the regions of `block` that `wanted` accepts, from the last to the
  // first.
  template <class Wanted, class Visit>
  void each_region(BlockId block, Wanted wanted, Visit visit) {
    const Region all = program_->function().instructions(block);
    if (!wanted(all)) return;
    live_.assign(program_->liveness().live_out(block));
    for (InstructionId last = all.last; last > all.first;) {
      Region region{previous_of(last), last};
      while (region.first > all.first && may_move(region.first, all) && may_move(previous_of(region.first), all))
        region.first = previous_of(region.first);
      const PressureSets live_out = PressureSets::of(live_.counts().pressure());
      step_over(region);
      if (wanted(region)) {
        ScheduleDag dag = build(region);
        dag.live_out = live_out;
        visit(region, dag, std::span<const FirstDef>{first_defs_});
      }
      last = region.first;
    }
  }

 private:
  struct Piece {
    RegisterMask registers = 0;
    Maybe<SUnitId> def{};
    std::vector<SUnitId> users{};
  };

  struct ValueState {
    // Empty until the region accesses it.
    std::vector<Piece> pieces;
    RegisterMask live_after = 0;
  };

  struct Edge {
    SUnitId from;
    SUnitId to;
    u32 latency;
  };

  struct Use {
    RangeId range;
    SUnitId user;
  };

  [[nodiscard]] const InstructionTraits& traits(InstructionId id) const { return program_->traits()[id.index]; }
  [[nodiscard]] u32 latency(SUnitId unit) const { return traits({first_.index + unit.index}).latency; }

  [[nodiscard]] bool may_move(InstructionId id, Region block) const {
    return !traits(id).boundary && !traits(id).attached && !program_->function().instruction(id).is_phi &&
           (next_of(id) == block.last || !traits(next_of(id)).attached);
  }

  // Leaves in `parts_after_` what is live after each access, the last first.
  void step_over(Region region) {
    parts_after_.clear();
    for (u32 index = region.last.index; index-- > region.first.index;) {
      const std::span<const Access> own = accesses(program_->liveness(), {index});
      for (std::size_t i = own.size(); i-- > 0;) parts_after_.push_back(live_.parts(own[i].value));
      live_.step_up(own);
    }
  }

  void add_edge(Maybe<SUnitId> from, SUnitId to, u32 cycles = 0) {
    if (!from || *from == to) return;
    // The edges into one unit are made together, so a repeated one is the latest that leaves `from`.
    u32& latest = latest_edge_[*from];
    if (latest == 0 || edges_[latest - 1].to != to) {
      edges_.push_back({*from, to, 0});
      latest = size_of(edges_);
    }
    edges_[latest - 1].latency = greater(edges_[latest - 1].latency, cycles);
  }

  void read(Piece& piece, SUnitId unit) {
    if (piece.def) add_edge(piece.def, unit, latency(*piece.def));
    piece.users.push_back(unit);
  }

  void overwrite(const Piece& piece, SUnitId unit) {
    add_edge(piece.def, unit);
    for (const SUnitId user : piece.users) add_edge(user, unit);
  }

  static void split(std::vector<Piece>& pieces, RegisterMask registers) {
    for (std::size_t i = pieces.size(); i-- > 0;) {
      const RegisterMask inside = pieces[i].registers & registers;
      if (inside == 0 || inside == pieces[i].registers) continue;
      pieces[i].registers &= ~inside;
      pieces.push_back({inside, pieces[i].def, pieces[i].users});
    }
  }

  void add_range(const Piece& piece, RegisterKind kind, bool is_live_out) {
    const PressureSets size = PressureSets::of(kind, count_of(piece.registers));
    const bool is_dead = piece.users.empty() && !is_live_out;
    if (piece.def) (is_dead ? dag_.units[*piece.def].dead : dag_.units[*piece.def].defined) += size;
    if (piece.def && is_live_out) dag_.units[*piece.def].exit_latency = greater(latency(*piece.def), 1U);
    if (is_dead || (is_live_out && !piece.def)) return;
    if (!is_live_out) {
      for (const SUnitId user : piece.users) uses_.push_back({dag_.ranges.ids().last, user});
    }
    dag_.ranges.add({size, piece.def, is_live_out});
  }

  void add_access(InstructionId id, SUnitId unit, const Access& access, u64 after) {
    const auto kind = static_cast<RegisterKind>(access.kind);
    std::vector<Piece>& pieces = values_[{access.value}].pieces;
    const bool is_first = pieces.empty();
    if (is_first) {
      touched_.push_back({access.value});
      pieces.push_back({u32_max});
    }
    values_[{access.value}].live_after = register_mask(after);
    const bool hands_on_undef = access.discards && is_first && access.read == 0;
    if (hands_on_undef) first_defs_.push_back({id, {access.value}});
    const RegisterMask written = register_mask(access.written);
    // Writing one half of a register carries the other along.
    const RegisterMask needed = register_mask(access.read) | (written & register_mask(after & ~access.written));
    const RegisterMask ended = access.discards && !hands_on_undef ? u32_max : written;
    split(pieces, needed);
    split(pieces, ended);
    for (Piece& piece : pieces) {
      if ((piece.registers & needed) != 0) read(piece, unit);
      if ((piece.registers & ended) == 0) continue;
      overwrite(piece, unit);
      add_range(piece, kind, /*is_live_out=*/false);
    }
    if (ended == 0) return;
    std::erase_if(pieces, [&](const Piece& piece) { return (piece.registers & ended) != 0; });
    pieces.push_back({written, unit});
    // What it discards takes no register, but a later definition of that must still follow it.
    if (ended != written) {
      pieces.push_back({ended & ~written, unit});
      dag_.units[unit].dead -= PressureSets::of(kind, count_of(ended & ~written));
    }
    dag_.units[unit].clobbered += PressureSets::of(kind, access.clobbered_registers);
  }

  void add_state(const InstructionTraits& own, SUnitId unit) {
    for (u32 bits = own.reads_state; bits != 0; bits &= bits - 1) read(state_[lowest_bit(bits)], unit);
    for (u32 bits = own.writes_state; bits != 0; bits &= bits - 1)
      overwrite(std::exchange(state_[lowest_bit(bits)], {.def = unit}), unit);
  }

  void end_values() {
    for (const ValueId id : touched_) {
      ValueState& value = values_[id];
      split(value.pieces, value.live_after);
      for (const Piece& piece : value.pieces)
        add_range(piece, program_->function().value(id).kind, (piece.registers & value.live_after) != 0);
      value.pieces.clear();
    }
    touched_.clear();
  }

  ScheduleDag build(Region region) {
    first_ = region.first;
    dag_.units.reset(region.size());
    latest_edge_.reset(region.size());
    state_ = {};
    edges_.clear();
    uses_.clear();
    first_defs_.clear();
    auto after = parts_after_.rbegin();
    for (const SUnitId unit : dag_.units.ids()) {
      const InstructionId id{first_.index + unit.index};
      for (const Access& access : accesses(program_->liveness(), id)) add_access(id, unit, access, *after++);
      add_state(traits(id), unit);
      for (const InstructionId earlier : program_->after(id)) {
        if (earlier >= first_) add_edge(SUnitId{earlier.index - first_.index}, unit);
      }
    }
    end_values();
    return indexed(std::exchange(dag_, {}));
  }

  [[nodiscard]] ScheduleDag indexed(ScheduleDag dag) const {
    dag.preds = {dag.size(), edges_, [](const Edge& edge) { return edge.to.index; },
                 [](const Edge& edge) { return SDep{edge.from, edge.latency}; }};
    dag.succs = {dag.size(), edges_, [](const Edge& edge) { return edge.from.index; },
                 [](const Edge& edge) { return SDep{edge.to, edge.latency}; }};
    dag.defs = {dag.size(), dag.ranges.ids(),
                [&](RangeId id) { return dag.ranges[id].def.value_or(SUnitId{none}).index; },
                [](RangeId id) { return id; }};
    dag.uses = {dag.size(), uses_, [](const Use& one) { return one.user.index; },
                [](const Use& one) { return one.range; }};
    dag.users = {dag.ranges.ids().size(), uses_, [](const Use& one) { return one.range.index; },
                 [](const Use& one) { return one.user; }};
    return dag;
  }

  const Program* program_;
  LiveSet live_;
  Table<ValueId, ValueState> values_;

  // These are of the region at hand.
  InstructionId first_;
  ScheduleDag dag_;
  std::vector<u64> parts_after_;
  std::vector<ValueId> touched_;
  std::array<Piece, 32> state_;
  std::vector<Edge> edges_;
  // One more than an index into `edges_`.
  Table<SUnitId, u32> latest_edge_;
  std::vector<Use> uses_;
  std::vector<FirstDef> first_defs_;
};

}  // namespace regbudget::detail
