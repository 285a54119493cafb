// Where a load is in flight: from its issue along every path, until an instruction waits for it.
#pragma once

#include <regbudget/analysis/detail/assign/intervals.hpp>
#include <vector>

namespace regbudget::detail {

class FlightFinder {
 public:
  explicit FlightFinder(const Function& function) : function_(&function), visited_(function.blocks().size(), none) {}

  // `waits` is asked about each instruction that the flight reaches. The intervals may overlap, and end where such an
  // instruction has read. They are valid until the next call.
  std::span<const Interval> find(InstructionId load, auto waits) {
    ++search_;
    busy_.clear();
    const BlockId home = function_->instruction(load).block;
    walk(home, {{load.index + 1}, function_->instructions(home).last}, read_point(home, load) + 1, waits);
    while (!pending_.empty()) {
      const BlockId block = pending_.back();
      pending_.pop_back();
      const Region region = function_->instructions(block);
      walk(block, region, entry_point(block, region), waits);
    }
    return busy_;
  }

 private:
  void walk(BlockId block, Region rest, ProgPoint start, auto& waits) {
    for (const InstructionId id : rest) {
      if (waits(id)) {
        busy_.push_back({start, read_point(block, id) + 1});
        return;
      }
    }
    busy_.push_back({start, read_point(block, rest.last)});
    for (const Edge& edge : function_->control_flow().edges_from(block)) {
      if (std::exchange(visited_[edge.to.index], search_) != search_) pending_.push_back(edge.to);
    }
  }

  const Function* function_;
  // By block, the last search that entered it.
  std::vector<u32> visited_;
  u32 search_ = 0;
  std::vector<BlockId> pending_;
  std::vector<Interval> busy_;
};

}  // namespace regbudget::detail
