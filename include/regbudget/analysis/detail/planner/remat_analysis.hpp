// Which values can be rematerialized, and where.
//
// Idea: a copy is the same as its value if every path to it comes from the definitions, and changes none of their
// inputs or state. The mask of active lanes may change on the way under the rules of `InstructionTraits::masked_by`.
// Invariant: every answer is about the original function, so it holds for all trials.
// Cost: one pass to index the writers. Each pair of a value and a block then takes one search back to the definitions,
// whose answer is kept.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <regbudget/analysis/detail/planner/divergence.hpp>
#include <regbudget/analysis/detail/planner/indices.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <regbudget/analysis/rewrite.hpp>
#include <unordered_map>
#include <utility>
#include <vector>

namespace regbudget::detail {

struct RematInfo {
  // Empty if the value cannot be recomputed. Otherwise they are in one block, and each writes parts of its own.
  std::vector<InstructionId> defs{};
  // What the definitions read of other values.
  std::vector<LiveParts> inputs{};
  double cost = 0;
  // The bits of state that they read, and those of them that affect the result and do not just mask lanes, as EXEC
  // does.
  u32 reads_state = 0;
  u32 depends_on_state = 0;
  bool crosses_lanes = false;
  // Why `defs` is empty.
  Hindrance hindrance = Hindrance::not_recomputable;
};

// The instruction that a copy goes before, or else why it cannot.
struct InsertPoint {
  Maybe<InstructionId> position{};
  Hindrance hindrance{};
};

// A block's number in reverse postorder.
using BlockRank = Id<struct BlockRankKind>;

class RematAnalysis {
 public:
  RematAnalysis(const Function& function, std::span<const InstructionTraits> traits)
      : function_(&function),
        traits_(traits),
        divergence_(function.control_flow()),
        remat_info_(function.values().size()),
        ranks_(function.blocks().size()),
        visited_(function.blocks().size()) {
    index_writers();
    for (const ValueId value : function.values()) remat_info_[value] = make_info(value);
    for (const InstructionId id : function.instructions()) {
      for (const Operand& operand : function.operands(id)) {
        if (operand.is_def || operand.undef) continue;
        RematInfo& info = remat_info_[operand.value];
        if (!traits[id.index].reads_own_lane) info.crosses_lanes = true;
        if (operand.from && !info.defs.empty()) info = {.hindrance = Hindrance::no_place};
      }
    }
    BlockRank rank;
    for (const BlockId block : Traversal{function.control_flow()}.reverse_postorder)
      ranks_[block] = std::exchange(rank, next_of(rank));
  }

  [[nodiscard]] const Function& function() const { return *function_; }
  [[nodiscard]] const InstructionTraits& traits(InstructionId id) const { return traits_[id.index]; }
  [[nodiscard]] BlockId block_of(InstructionId id) const { return function_->instruction(id).block; }
  [[nodiscard]] const RematInfo& operator[](ValueId value) const { return remat_info_[value]; }

  // A sort key for copies at one position. An input sorts before its user, since its definition dominates the user's.
  [[nodiscard]] PairKey<BlockRank, InstructionId> order(ValueId value) const {
    const InstructionId def = remat_info_[value].defs.back();
    return pair_key(ranks_[block_of(def)], def);
  }

  // The first instruction in [from, to) that changes an input of `value` or any of its state, or else `to`.
  [[nodiscard]] InstructionId first_clobber(ValueId value, InstructionId from, InstructionId to) const {
    return first_input_write(remat_info_[value], from, first_state_write(remat_info_[value].reads_state, from, to));
  }

  // Where a copy of `value` goes that serves a read by `reader`.
  InsertPoint insert_point(ValueId value, InstructionId reader) {
    const RematInfo& info = remat_info_[value];
    if (info.defs.empty()) return {{}, info.hindrance};
    const InstructionId top = function_->instructions(block_of(reader)).first;
    InstructionId position = reader;
    while (traits(position).attached && position > top) position = previous_of(position);
    if (traits(position).attached || function_->instruction(position).is_phi ||
        first_clobber(value, position, reader) != reader)
      return {{}, Hindrance::no_place};
    if (const Maybe<Hindrance> change = change_before(value, position, /*with_mask=*/false)) return {{}, *change};
    const Maybe<Hindrance> needs_mask = why_mask_matters(info, block_of(reader));
    return needs_mask && change_before(value, position, /*with_mask=*/true) ? InsertPoint{{}, *needs_mask}
                                                                            : InsertPoint{position};
  }

 private:
  struct Writer {
    InstructionId instruction;
    ValueId value;
    u64 parts;
  };

  struct Question {
    ValueId value;
    bool with_mask = false;

    friend bool operator==(const Question&, const Question&) = default;
  };

  static constexpr u32 most_defs = 32;

  void index_writers() {
    std::vector<Writer> writes;
    for (const InstructionId id : function_->instructions()) {
      for (u32 bits = traits(id).writes_state; bits != 0; bits &= bits - 1)
        state_writers_[static_cast<u32>(std::countr_zero(bits))].push_back(id);
      for (const Operand& operand : function_->operands(id)) {
        if (operand.is_def)
          writes.push_back({id, operand.value, operand.undef ? Parts::all().mask : operand.parts.mask});
      }
    }
    writers_ = {function_->values().size(), writes, [](const Writer& w) { return w.value.index; },
                [](const Writer& w) { return w; }};
  }

  [[nodiscard]] InstructionId first_state_write(u32 state, InstructionId from, InstructionId to) const {
    for (; state != 0; state &= state - 1) {
      const std::vector<InstructionId>& writers = state_writers_[static_cast<u32>(std::countr_zero(state))];
      const auto first = std::lower_bound(writers.begin(), writers.end(), from);
      if (first != writers.end()) to = lesser(to, *first);
    }
    return to;
  }

  [[nodiscard]] InstructionId first_write(const LiveParts& input, InstructionId from, InstructionId to) const {
    const std::span<const Writer> writers = writers_[input.value.index];
    auto writer =
        std::partition_point(writers.begin(), writers.end(), [&](const Writer& w) { return w.instruction < from; });
    for (; writer != writers.end() && writer->instruction < to; ++writer) {
      if ((writer->parts & input.parts.mask) != 0) return writer->instruction;
    }
    return to;
  }

  [[nodiscard]] InstructionId first_input_write(const RematInfo& info, InstructionId from, InstructionId to) const {
    for (const LiveParts& input : info.inputs) to = first_write(input, from, to);
    return to;
  }

  // Adds definition `id` to `info`, unless it would give something else after the value's last definition.
  Maybe<Hindrance> add_def(RematInfo& info, ValueId value, InstructionId id, InstructionId last_def,
                           u64& written) const {
    const InstructionTraits& trait = traits(id);
    if (!trait.recomputable || trait.writes_state != 0 || function_->instruction(id).is_phi)
      return Hindrance::not_recomputable;
    if (block_of(id) != block_of(last_def)) return Hindrance::redefined;
    if (first_state_write(trait.reads_state, id, last_def) != last_def) return Hindrance::state_changes;
    const u64 earlier = written;
    for (const Operand& operand : function_->operands(id)) {
      if (operand.tied_to || (operand.is_def && operand.value != value)) return Hindrance::not_recomputable;
      if (operand.is_def) {
        if ((written & (operand.undef ? earlier : operand.parts.mask)) != 0) return Hindrance::redefined;
        written |= operand.parts.mask;
      } else if (operand.value == value) {
        if ((operand.parts.mask & ~earlier) != 0) return Hindrance::redefined;
      } else if (!operand.undef) {
        info.inputs.push_back({operand.value, operand.parts});
        if (first_write(info.inputs.back(), id, last_def) != last_def) return Hindrance::input_changes;
      }
    }
    info.defs.push_back(id);
    info.cost += trait.cost;
    info.reads_state |= trait.reads_state;
    info.depends_on_state |= trait.reads_state & ~trait.masked_by;
    return {};
  }

  [[nodiscard]] RematInfo make_info(ValueId value) const {
    const std::span<const Writer> writers = writers_[value.index];
    if (writers.size() > most_defs) return {.hindrance = Hindrance::redefined};
    if (function_->value(value).argument && !writers.empty()) return {.hindrance = Hindrance::redefined};
    RematInfo info;
    u64 written = 0;
    for (const Writer& writer : writers) {
      if (const auto hindrance = add_def(info, value, writer.instruction, writers.back().instruction, written))
        return {.hindrance = *hindrance};
    }
    return info;
  }

  // Why a copy in `block` needs the lane mask that the definitions had; or nothing if any mask will do.
  [[nodiscard]] Maybe<Hindrance> why_mask_matters(const RematInfo& info, BlockId block) const {
    if (info.reads_state == info.depends_on_state) return {};
    if (info.crosses_lanes) return Hindrance::crosses_lanes;
    const BlockId home = block_of(info.defs.back());
    Maybe<BlockId> loop;
    for (const LiveParts& input : info.inputs) {
      const std::span<const Writer> writers = writers_[input.value.index];
      if (writers.size() > most_defs) loop = divergence_.shared_loop(home, {});
      for (const Writer& writer : writers.first(lesser<std::size_t>(writers.size(), most_defs)))
        loop = divergence_.inner(loop, divergence_.shared_loop(home, block_of(writer.instruction)));
    }
    // Like an input, state that a loop writes may have differed in the iteration in which a lane left.
    for (u32 state = info.depends_on_state; state != 0; state &= state - 1) {
      const std::span<const InstructionId> writers = state_writers_[static_cast<u32>(std::countr_zero(state))];
      if (writers.size() > most_defs) loop = divergence_.shared_loop(home, {});
      for (const InstructionId writer : writers.first(lesser<std::size_t>(writers.size(), most_defs)))
        loop = divergence_.inner(loop, divergence_.shared_loop(home, block_of(writer)));
    }
    return loop && !divergence_.stays_in(*loop, home, block) ? Hindrance::leaves_loop : Maybe<Hindrance>{};
  }

  [[nodiscard]] Maybe<Hindrance> change_in(const RematInfo& info, InstructionId from, InstructionId to,
                                           bool with_mask) const {
    if (first_input_write(info, from, to) != to) return Hindrance::input_changes;
    if (first_state_write(with_mask ? info.reads_state : info.depends_on_state, from, to) != to)
      return Hindrance::state_changes;
    return {};
  }

  Maybe<Hindrance> change_before(ValueId value, InstructionId position, bool with_mask) {
    const RematInfo& info = remat_info_[value];
    const InstructionId last_def = info.defs.back();
    const BlockId block = block_of(position);
    if (block == block_of(last_def)) {
      if (position <= last_def) return Hindrance::not_always_defined;
      return change_in(info, next_of(last_def), position, with_mask);
    }
    if (const auto change = change_in(info, function_->instructions(block).first, position, with_mask)) return change;
    const auto [known, is_new] = on_entry_[with_mask ? 1 : 0].try_emplace(pair_key(value, block));
    if (is_new) {
      // A loop can lead the search back to this block, which must not look safe yet.
      known->second = Hindrance::not_always_defined;
      known->second = change_on_entry(value, block, with_mask);
    }
    return known->second;
  }

  // Searches backward from `start` to the definitions for a clobber. If it finds none, the next search for the same
  // value keeps the visited blocks, which are known to be safe.
  Maybe<Hindrance> change_on_entry(ValueId value, BlockId start, bool with_mask) {
    const Question question{value, with_mask};
    if (std::exchange(proven_, Maybe<Question>{}) != question) visited_.start_search();
    const auto& known = on_entry_[with_mask ? 1 : 0];
    const InstructionId last_def = remat_info_[value].defs.back();
    for (pending_.assign(1, start); !pending_.empty();) {
      const BlockId block = pending_.back();
      pending_.pop_back();
      const std::span<const Edge> edges = function_->control_flow().edges_to(block);
      if (block.index == 0 || edges.empty()) return Hindrance::not_always_defined;
      for (const Edge& edge : edges) {
        if (!visited_.mark(edge.from)) continue;
        const Region region = function_->instructions(edge.from);
        const bool defines = region.contains(last_def);
        if (const auto change =
                change_in(remat_info_[value], defines ? next_of(last_def) : region.first, region.last, with_mask))
          return change;
        const auto shortcut = known.find(pair_key(value, edge.from));
        if (!defines && (shortcut == known.end() || shortcut->second)) pending_.push_back(edge.from);
      }
    }
    proven_ = question;
    return {};
  }

  const Function* function_;
  std::span<const InstructionTraits> traits_;
  TemporalDivergence divergence_;
  Lists<Writer> writers_;
  std::array<std::vector<InstructionId>, 32> state_writers_;
  Table<ValueId, RematInfo> remat_info_;
  Table<BlockId, BlockRank> ranks_;
  // The cached answers of `change_on_entry`, by `with_mask`.
  std::array<std::unordered_map<PairKey<ValueId, BlockId>, Maybe<Hindrance>>, 2> on_entry_;
  BlockMarks visited_;
  std::vector<BlockId> pending_;
  Maybe<Question> proven_;
};

}  // namespace regbudget::detail
