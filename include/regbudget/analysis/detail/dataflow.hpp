// Liveness across blocks.
//
// Idea: needs spread backward from the blocks that read a value, until a definition ends them. If a need meets a path
// with no definition, a second pass spreads the definitions forward, and only parts that are both needed and defined
// are live. Parts do not affect each other, so neighbouring values are packed into one 64-bit word and solved together.
// Invariant: between two words, every block's State is empty, so each clears only what it touched.
// Cost: the blocks and edges that a word's live ranges cover, once for each group of parts that arrives there.
// It is never blocks x values.
#pragma once

#include <array>
#include <bit>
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

// The bits of one word that are live at the ends of a block.
struct Boundary {
  u64 in;
  u64 out;
  u32 block;
  u32 word;
};

class Dataflow {
 public:
  Dataflow(const Function& function, const Lists<Access>& accesses)
      : flow_(&function.control_flow()), latest_(function.values().size(), none), states_(function.blocks().size()) {
    const Traversal traversal{*flow_};
    order_ = component_order(*flow_, traversal);
    for (const BlockId block : function.blocks())
      starts_undefined_.push_back(block.index == 0 || !traversal.descends(block, {0}) ? 1 : 0);
    effects_.reserve(accesses.all().size());
    for (const BlockId block : function.blocks()) {
      const Region region = function.instructions(block);
      const u32 first_effect = size_of(effects_);
      for (u32 i = accesses.start(region.first.index); i < accesses.start(region.last.index); ++i) {
        const Access& access = accesses.all()[i];
        if (latest_[access.value] == none || latest_[access.value] < first_effect) add_effect(access.value, block);
        BlockEffect& effect = effects_[latest_[access.value]];
        effect.read_on_entry |= access.read & ~effect.killed;
        effect.killed |= access.discards ? Parts::all().mask : access.written;
        effect.defined = (access.discards ? 0 : effect.defined) | access.written;
      }
    }
    add_phi_reads(function);
  }

  // For each block, its boundaries in the order of the values; or nothing if there are more than `limit`.
  Maybe<Lists<Boundary>> solve(const Function& function, std::size_t limit) {
    pack(function);
    std::vector<Boundary> boundaries;
    for (u32 word = 0; word < words_.size(); ++word) {
      solve_word(word, boundaries);
      if (boundaries.size() > limit) return {};
    }
    return Lists<Boundary>{function.blocks().size(), boundaries,
                           [](const Boundary& boundary) { return boundary.block; },
                           [](const Boundary& boundary) { return boundary; }};
  }

  [[nodiscard]] u32 word_count() const { return size_of(words_); }

  // Calls `visit` with each value that has some of `bits`, and those parts.
  template <class Visit>
  void unpack(u32 word, u64 bits, Visit visit) const {
    const Word& packed = words_[word];
    while (bits != 0) {
      const Member& member = members_[packed.first + packed.owners[static_cast<u32>(std::countr_zero(bits)) / 2]];
      visit(member, (bits & member.bits) >> member.shift);
      bits &= ~member.bits;
    }
  }

  struct Member {
    // Its bits in the word.
    u64 bits;
    u32 value;
    u8 shift;
    u8 kind;
    u8 weight;
  };

 private:
  void add_phi_reads(const Function& function) {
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

  struct State {
    u64 killed = 0;
    u64 defined = 0;
    u64 needed_in = 0;
    u64 needed_out = 0;
    u64 live_in = 0;
    u64 live_out = 0;
    bool touched = false;
  };

  struct Word {
    u32 first = 0;
    u32 count = 0;
    // The order of the earliest block that defines a member.
    u32 earliest = none;
    // The bits of the members that are defined on entry to the function.
    u64 arguments = 0;
    // For each register, which member it belongs to.
    std::array<u8, 32> owners{};
  };

  // A search for a missing definition ends at the word's earliest one, so members must be defined near each other.
  static constexpr u32 nearby = 64;

  // Leaves out the values that live within one block, which most do.
  void pack(const Function& function) {
    u32 used = 64;
    for (const ValueId id : function.values()) {
      u64 defined = 0;
      u64 crossing = 0;
      u32 earliest = none;
      for (u32 i = latest_[id.index]; i != none; i = effects_[i].previous) {
        defined |= effects_[i].defined;
        crossing |= effects_[i].read_on_entry | effects_[i].read_on_exit;
        if (effects_[i].defined != 0) earliest = lesser(earliest, order_[effects_[i].block]);
      }
      if (crossing == 0) continue;
      const Value& value = function.value(id);
      if (value.argument) {
        earliest = lesser(earliest, order_[0]);
      } else if ((crossing & defined) == 0) {
        continue;
      }
      const u32 width = 2 * divide_up(value.bits, 32);
      if (used + width > 64 || earliest > words_.back().earliest + nearby ||
          earliest + nearby < words_.back().earliest) {
        words_.push_back({size_of(members_)});
        used = 0;
      }
      Word& word = words_.back();
      word.earliest = lesser(word.earliest, earliest);
      for (u32 bit = used; bit < used + width; bit += 2) word.owners[bit / 2] = static_cast<u8>(word.count);
      ++word.count;
      members_.push_back({Parts::halves(used, width).mask, id.index, static_cast<u8>(used), static_cast<u8>(value.kind),
                          tuple_weight(value)});
      if (value.argument) word.arguments |= members_.back().bits;
      used += width;
    }
  }

  void solve_word(u32 word, std::vector<Boundary>& boundaries) {
    u64 defined = words_[word].arguments;
    each_effect(word, [&](const BlockEffect& effect) {
      touch(effect.block).killed |= effect.killed;
      states_[effect.block].defined |= effect.defined;
      defined |= effect.defined;
    });
    always_defined_ = true;
    each_effect(word, [&](const BlockEffect& effect) {
      need_on_entry(effect.block, effect.read_on_entry & defined);
      need_on_exit(effect.block, effect.read_on_exit & defined);
    });
    spread_needs(words_[word]);
    if (!always_defined_) {
      each_effect(word, [&](const BlockEffect& effect) { supply_on_exit(effect.block, effect.defined); });
      supply_on_entry(0, words_[word].arguments);
      spread_definitions();
    }

    for (const u32 block : touched_) {
      const State& state = states_[block];
      const Boundary live = always_defined_ ? Boundary{state.needed_in, state.needed_out, block, word}
                                            : Boundary{state.live_in, state.live_out, block, word};
      if ((live.in | live.out) != 0) boundaries.push_back(live);
      states_[block] = {};
    }
    touched_.clear();
  }

  BlockEffect& add_effect(u32 value, BlockId block) {
    effects_.push_back({block.index, latest_[value]});
    latest_[value] = size_of(effects_) - 1;
    return effects_.back();
  }

  template <class Visit>
  void each_effect(u32 word, Visit visit) {
    for (const Member& member : std::span{members_}.subspan(words_[word].first, words_[word].count)) {
      const auto packed = [&](u64 parts) { return (parts << member.shift) & member.bits; };
      for (u32 i = latest_[member.value]; i != none; i = effects_[i].previous) {
        const BlockEffect& own = effects_[i];
        visit(BlockEffect{own.block, none, packed(own.read_on_entry), packed(own.read_on_exit), packed(own.killed),
                          packed(own.defined)});
      }
    }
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
  void spread_needs(const Word& word) {
    const u32 earliest = word.earliest;
    while (!pending_.empty()) {
      const u32 block = pending_.back();
      pending_.pop_back();
      if (starts_undefined_[block] != 0 && (block != 0 || (states_[0].needed_in & ~word.arguments) != 0))
        always_defined_ = false;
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

  void supply_on_entry(u32 block, u64 parts) {
    State& state = states_[block];
    state.live_in |= parts & state.needed_in;
    supply_on_exit(block, state.live_in & ~state.killed);
  }

  void spread_definitions() {
    while (!pending_.empty()) {
      const u32 block = pending_.back();
      pending_.pop_back();
      for (const Edge& edge : flow_->edges_from({block})) supply_on_entry(edge.to.index, states_[block].live_out);
    }
  }

  const ControlFlow* flow_;
  // The entry, and blocks that it does not reach.
  std::vector<u8> starts_undefined_;
  std::vector<u32> order_;
  std::vector<BlockEffect> effects_;
  std::vector<u32> latest_;
  std::vector<Member> members_;
  std::vector<Word> words_;
  std::vector<State> states_;
  std::vector<u32> touched_;
  std::vector<u32> pending_;
  // Every path to a use has met a definition, as is usual, so what is needed is live.
  bool always_defined_ = true;
};

}  // namespace regbudget::detail
