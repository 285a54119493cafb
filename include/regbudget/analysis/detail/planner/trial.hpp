// A trial plan: a set of remats, the function with them applied, and its liveness. It answers in its own ids, and
// translates between those and the original function's.
#pragma once

#include <algorithm>
#include <memory>
#include <regbudget/analysis/detail/planner/rematerializer.hpp>
#include <regbudget/analysis/liveness.hpp>
#include <utility>
#include <vector>

namespace regbudget::detail {

class Trial {
 public:
  // The trial without remats. `first` must outlive it.
  explicit Trial(const Liveness& first) : liveness_(&first) {
    origins_.reserve(function().instructions().size());
    for (const InstructionId id : function().instructions()) origins_.push_back({id, id});
  }

  explicit Trial(Rewrite rewrite)
      : origins_(std::move(rewrite.origins)),
        moves_(std::move(rewrite.moves)),
        own_(analyze_shared(std::move(rewrite.function))),
        liveness_(own_.get()) {
    remats_.reserve(moves_.size());
    for (const Move& move : moves_) {
      remats_.push_back(remat_of(move));
      cost_ += move.cost;
    }
  }

  [[nodiscard]] const Remats& remats() const { return remats_; }
  [[nodiscard]] const std::vector<Move>& moves() const { return moves_; }
  [[nodiscard]] double cost() const { return cost_; }

  // For the public interface, which numbers the rewritten function with the public ids.
  [[nodiscard]] const Liveness& liveness() const { return *liveness_; }
  // Null for the trial without remats.
  [[nodiscard]] const std::shared_ptr<const Liveness>& own_liveness() const { return own_; }
  [[nodiscard]] const std::vector<Origin>& origins() const { return origins_; }

  [[nodiscard]] const ControlFlow& control_flow() const { return function().control_flow(); }
  [[nodiscard]] IdRange<TrialValue> values() const { return {{0}, {function().values().last.index}}; }
  [[nodiscard]] const Value& value(TrialValue id) const { return function().value({id.index}); }
  [[nodiscard]] TrialRange insts() const { return as_range(function().instructions()); }
  [[nodiscard]] TrialRange insts(BlockId block) const { return as_range(function().instructions(block)); }
  [[nodiscard]] BlockId block_of(TrialInst inst) const { return function().instruction({inst.index}).block; }

  [[nodiscard]] Pressure pressure(TrialInst inst) const { return liveness_->pressure({inst.index}); }
  [[nodiscard]] Pressure peaks() const { return liveness_->max_pressure(function().instructions()); }
  [[nodiscard]] Sgprs peak_sgprs() const { return peaks().sgprs; }
  [[nodiscard]] std::span<const Access> accesses(TrialInst inst) const {
    return detail::accesses(*liveness_, {inst.index});
  }
  [[nodiscard]] u64 live_in(TrialValue id, BlockId block) const { return parts_in(liveness_->live_in(block), id); }
  [[nodiscard]] u64 live_out(TrialValue id, BlockId block) const { return parts_in(liveness_->live_out(block), id); }

  template <class Visit>
  void each_live_in(BlockId block, Visit visit) const {
    for (const LiveParts& live : liveness_->live_in(block)) visit(TrialValue{live.value.index});
  }

  // The value of the original function that `id` is, or copies.
  [[nodiscard]] ValueId original(TrialValue id) const {
    const u32 first_copy = values().last.index - size_of(moves_);
    return id.index < first_copy ? ValueId{id.index} : moves_[id.index - first_copy].value;
  }
  [[nodiscard]] bool is_copy(TrialValue id) const { return in_trial(original(id)) != id; }

  // Between an instruction and its position in the original function. A copy has the position that it was put before,
  // and `inst_at` gives the first instruction at `place` or later.
  [[nodiscard]] const Origin& origin(TrialInst inst) const { return origins_[inst.index]; }
  [[nodiscard]] InstructionId position(TrialInst inst) const { return origin(inst).position; }
  [[nodiscard]] TrialInst inst_at(InstructionId place) const {
    const auto is_before = [&](const Origin& other) { return other.position < place; };
    return {static_cast<u32>(std::partition_point(origins_.begin(), origins_.end(), is_before) - origins_.begin())};
  }

 private:
  [[nodiscard]] const Function& function() const { return liveness_->function(); }

  static TrialRange as_range(Region region) { return {{region.first.index}, {region.last.index}}; }

  static u64 parts_in(std::span<const LiveParts> list, TrialValue id) {
    const auto found = std::partition_point(list.begin(), list.end(),
                                            [&](const LiveParts& live) { return live.value.index < id.index; });
    return found != list.end() && found->value.index == id.index ? found->parts.mask : 0;
  }

  Remats remats_;
  double cost_ = 0;
  std::vector<Origin> origins_;
  std::vector<Move> moves_;
  std::shared_ptr<const Liveness> own_;
  const Liveness* liveness_;
};

// The value of an access that a trial gave.
constexpr TrialValue accessed(const Access& access) { return {access.value}; }

}  // namespace regbudget::detail
