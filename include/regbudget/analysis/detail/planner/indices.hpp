// The planner's index spaces.
//
// `InstructionId` and `ValueId` always belong to the original function, and an `InstructionId` before which a copy can
// go is called a position. A trial is that function with some remats applied, so its instructions and values have types
// of their own. Blocks are the same in both.
#pragma once

#include <regbudget/analysis/detail/table.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

// An instruction of a trial.
using TrialInst = Id<struct TrialInstKind>;
using TrialRange = IdRange<TrialInst>;
// A value of a trial: those of the original function, and then the copies.
using TrialValue = Id<struct TrialValueKind>;

// A value keeps its number in every trial.
constexpr TrialValue in_trial(ValueId value) { return {value.index}; }

template <class First, class Second>
struct PairKeyOf {
  enum class Type : u64 {};  // NOLINT(performance-enum-size): it holds two ids.
};

// Two ids in one word, which sorts like their pair and is quicker to hash and compare.
template <class First, class Second>
// NOLINTNEXTLINE(readability-redundant-typename): Clang before 16 needs it.
using PairKey = typename PairKeyOf<First, Second>::Type;

template <class First, class Second>
constexpr PairKey<First, Second> pair_key(First first, Second second) {
  return PairKey<First, Second>{(u64{first.index} << 32) | second.index};
}

// The blocks that a search has seen. Each holds the number of the last search that saw it, so none needs clearing.
class BlockMarks {
 public:
  explicit BlockMarks(u32 blocks) : seen_by_(blocks) {}

  void start_search() { ++search_; }

  // False if this search has seen `block` already.
  bool mark(BlockId block) { return std::exchange(seen_by_[block], search_) != search_; }

 private:
  Table<BlockId, u32> seen_by_;
  u32 search_ = 0;
};

}  // namespace regbudget::detail
