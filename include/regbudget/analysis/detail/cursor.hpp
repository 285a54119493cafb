// A live set that moves up and down a function in its first order.
//
// Going up, it notes what each step overwrote, and so it can come down again. A move within a block costs the distance,
// and one to another block starts from that block's end.
#pragma once

#include <regbudget/analysis/liveness.hpp>
#include <vector>

namespace regbudget::detail {

class Cursor {
 public:
  explicit Cursor(const Liveness& liveness)
      : live(liveness.function()), liveness_(&liveness), after_(all_accesses(liveness).size()) {}

  // Makes `live` what is live in `block` just before `point`, which may be the block's end. Whoever changes `live`
  // must put it back first.
  void move_to(BlockId block, InstructionId point) {
    if (block_ != block) {
      block_ = block;
      point_ = liveness_->function().instructions(block).last;
      live.assign(liveness_->live_out(block));
    }
    for (; point_ > point; --point_.index) {
      for (const Access& access : accesses(*liveness_, {point_.index - 1})) {
        after_[number(access)] = live.parts(access.value);
        live.set(access, live_before(access, live.parts(access.value)));
      }
    }
    for (; point_ < point; ++point_.index) {
      for (const Access& access : accesses(*liveness_, point_)) live.set(access, after_[number(access)]);
    }
  }

  [[nodiscard]] u32 number(const Access& access) const {
    return static_cast<u32>(&access - all_accesses(*liveness_).data());
  }

  LiveSet live;

 private:
  const Liveness* liveness_;
  std::vector<u64> after_;
  Maybe<BlockId> block_;
  InstructionId point_;
};

}  // namespace regbudget::detail
