// Liveness across blocks.
//
// Idea: solve one value at a time. Needs spread backward from the blocks that read it, until a definition ends them.
// If a need meets a path with no definition, a second pass spreads the definitions forward, and only parts that are
// both needed and defined are live.
// Invariant: between two calls of `solve`, every block's State is empty, so a call clears only what it touched.
// Cost: the blocks and edges that the value's live range covers, once for each group of parts that arrives there.
// It is never blocks x values.
#pragma once

#include <regbudget/analysis/detail/access.hpp>
#include <regbudget/analysis/detail/traversal.hpp>
#include <vector>

namespace regbudget::detail {

// What one block does to one value.
struct BlockEffect {
  u32 block = 0;
  u32 previous = none;
  u64 read_on_entry = 0;
  u64 read_on_exit = 0;
  u64 killed = 0;
  u64 defined = 0;
};

// The parts of a value that are live at the ends of a block.
struct Boundary {
  u64 in;
  u64 out;
  u32 block;
  u32 value;
};

class Dataflow {
 public:
  Dataflow(const Function& function, const Lists<Access>& accesses)
      : flow_(&function.control_flow()),
        traversal_(*flow_),
        order_(component_order(*flow_, traversal_)),
        latest_(function.values().size(), none),
        states_(function.blocks().size()) {
    effects_.reserve(accesses.all().size());
    for (const InstructionId id : function.instructions()) {
      const Instruction& instruction = function.instruction(id);
      for (const Access& access : accesses[id.index]) {
        if (latest_[access.value] == none || effects_[latest_[access.value]].block != instruction.block.index) {
          add_effect(access.value, instruction.block);
        }
        BlockEffect& effect = effects_[latest_[access.value]];
        effect.read_on_entry |= access.read & ~effect.killed;
        effect.killed |= access.discards ? Parts::all().mask : access.written;
        effect.defined = (access.discards ? 0 : effect.defined) | access.written;
      }
    }
    for (const BlockId block : function.blocks()) {
      for (const InstructionId id : function.instructions(block)) {
        if (!function.instruction(id).is_phi) break;
        for (const Operand& operand : function.operands(id)) {
          if (operand.from && !operand.undef)
            add_effect(operand.value.index, *operand.from).read_on_exit = operand.parts.mask;
        }
      }
    }
  }

  // Appends the blocks at whose ends `value` is live: where a use can follow and a definition can reach.
  void solve(u32 value, std::vector<Boundary>& boundaries) {
    u64 defined = 0;
    u64 crossing = 0;
    u32 earliest = none;
    each_effect(value, [&](const BlockEffect& effect) {
      defined |= effect.defined;
      crossing |= effect.read_on_entry | effect.read_on_exit;
      if (effect.defined != 0) earliest = lesser(earliest, order_[effect.block]);
    });
    if ((crossing & defined) == 0) return;

    each_effect(value, [&](const BlockEffect& effect) {
      touch(effect.block).killed |= effect.killed;
      states_[effect.block].defined |= effect.defined;
    });
    always_defined_ = true;
    each_effect(value, [&](const BlockEffect& effect) {
      need_on_entry(effect.block, effect.read_on_entry & defined);
      need_on_exit(effect.block, effect.read_on_exit & defined);
    });
    spread_needs(earliest);
    if (!always_defined_) {
      each_effect(value, [&](const BlockEffect& effect) { supply_on_exit(effect.block, effect.defined); });
      spread_definitions();
    }

    for (const u32 block : touched_) {
      const State& state = states_[block];
      const Boundary live = always_defined_ ? Boundary{state.needed_in, state.needed_out, block, value}
                                            : Boundary{state.live_in, state.live_out, block, value};
      if ((live.in | live.out) != 0) boundaries.push_back(live);
      states_[block] = {};
    }
    touched_.clear();
  }

 private:
  struct State {
    u64 killed = 0;
    u64 defined = 0;
    u64 needed_in = 0;
    u64 needed_out = 0;
    u64 live_in = 0;
    u64 live_out = 0;
    bool touched = false;
  };

  BlockEffect& add_effect(u32 value, BlockId block) {
    effects_.push_back({block.index, latest_[value]});
    latest_[value] = size_of(effects_) - 1;
    return effects_.back();
  }

  template <class Visit>
  void each_effect(u32 value, Visit visit) {
    for (u32 i = latest_[value]; i != none; i = effects_[i].previous) visit(effects_[i]);
  }

  State& touch(u32 block) {
    State& state = states_[block];
    if (!state.touched) touched_.push_back(block);
    state.touched = true;
    return state;
  }

  void need_on_entry(u32 block, u64 parts) {
    if ((parts & ~states_[block].needed_in) == 0) return;
    states_[block].needed_in |= parts;
    pending_.push_back(block);
  }

  void need_on_exit(u32 block, u64 parts) {
    State& state = touch(block);
    state.needed_out |= parts;
    if ((parts & state.killed & ~state.defined) != 0) always_defined_ = false;
    need_on_entry(block, parts & ~state.killed);
  }

  // No definition reaches a block that comes before all of them, so the search stops there and not at the entry.
  void spread_needs(u32 earliest) {
    while (!pending_.empty()) {
      const u32 block = pending_.back();
      pending_.pop_back();
      if (block == 0 || !traversal_.descends({block}, {0})) always_defined_ = false;
      for (const Edge& edge : flow_->edges_to({block})) {
        if (order_[edge.from.index] >= earliest) {
          need_on_exit(edge.from.index, states_[block].needed_in);
        } else {
          always_defined_ = false;
        }
      }
    }
  }

  void supply_on_exit(u32 block, u64 parts) {
    State& state = states_[block];
    if ((parts & state.needed_out & ~state.live_out) == 0) return;
    state.live_out |= parts & state.needed_out;
    pending_.push_back(block);
  }

  void spread_definitions() {
    while (!pending_.empty()) {
      const u32 block = pending_.back();
      pending_.pop_back();
      for (const Edge& edge : flow_->edges_from({block})) {
        State& next = states_[edge.to.index];
        next.live_in |= states_[block].live_out & next.needed_in;
        supply_on_exit(edge.to.index, next.live_in & ~next.killed);
      }
    }
  }

  const ControlFlow* flow_;
  Traversal traversal_;
  std::vector<u32> order_;
  std::vector<BlockEffect> effects_;
  std::vector<u32> latest_;
  std::vector<State> states_;
  std::vector<u32> touched_;
  std::vector<u32> pending_;
  // Every path to a use has met a definition, as is usual, so what is needed is live.
  bool always_defined_ = true;
};

}  // namespace regbudget::detail
