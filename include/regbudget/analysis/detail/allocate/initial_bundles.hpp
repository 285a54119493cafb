// What the coalescer starts from: a bundle for each value of one file, and some for registers that hold no value.
#pragma once

#include <regbudget/analysis/detail/allocate/file_task.hpp>
#include <regbudget/analysis/detail/assign/coalescer.hpp>
#include <vector>

namespace regbudget::detail {

class InitialBundles {
 public:
  explicit InitialBundles(const FileTask& task) : task_(&task), function_(&task.function()) {
    const File file = task_->banks.file;
    live = LiveBundles::of(*task_->target, *function_, file, SegmentFinder{*task_->liveness, file}.find(),
                           std::identity{});
    may_merge_.resize(function_->values().size());
    for (const InstructionId id : function_->instructions()) {
      if (task[id].opcode == Opcode::instruction) continue;
      for (const Operand& operand : function_->operands(id)) may_merge_[operand.value.index] = true;
    }
    for (const ValueId id : function_->values()) {
      if (live.of_value[id.index] && function_->value(id).argument)
        writes.push_back({live.of_value[id.index]->bundle, 0, whole_mask(function_->value(id))});
    }
    for (const InstructionId id : function_->instructions()) add_writes(id);
    for (u32 count = 0; count < task_->lane_vgprs; ++count) {
      lane_vgprs.push_back({size_of(live.bundles)});
      live.segments.push_back({lane_vgprs.back(), 0, point_count(*function_), 1});
      live.bundles.push_back({.kind = RegisterKind::vgpr, .width = 1, .named = 1});
    }
    for (u32 bank = 0; bank < task_->banks.count(); ++bank) {
      for (u32 first = 0; first <= task_->banks.sizes[bank]; first += 32)
        add_unavailable({.kind = task_->banks.kind(bank), .width = 32, .fixed = first});
    }
  }

  [[nodiscard]] Maybe<BundleRegister> first_of(const Operand& operand) const {
    const Maybe<BundleRegister>& own = live.of_value[operand.value.index];
    return own ? *own + first_register(operand) : own;
  }

  LiveBundles live;
  std::vector<BundleWrite> writes;
  std::vector<BundleId> lane_vgprs;
  std::vector<std::pair<InstructionId, const Operand*>> loads;
  // The instructions with a result that must be apart from inputs.
  std::vector<InstructionId> exposed;

 private:
  void add_writes(InstructionId id) {
    const std::span<const Operand> operands = function_->operands(id);
    const Opcode opcode = (*task_)[id].opcode;
    for (u32 number = 0; number < operands.size(); ++number) {
      const Operand& result = operands[number];
      if (!result.is_def || !live.of_value[result.value.index]) continue;
      if (result.in_flight) loads.emplace_back(id, &result);
      if (result.early_clobber || opcode == Opcode::offer)
        exposed.push_back({id.index + (opcode == Opcode::offer ? 1 : 0)});
      // The writes matter only where a merge could be, or to what is fixed.
      if (!may_merge_[result.value.index] && !function_->value(result.value).fixed) continue;
      BundleWrite write{live.of_value[result.value.index]->bundle, task_->reads(id) + 1,
                        register_mask(result.parts.mask)};
      if (opcode == Opcode::copies || opcode == Opcode::offer) write.source = first_of(operands[number + 1]);
      if (result.early_clobber) writes.push_back({write.bundle, write.point - 1, write.registers});
      writes.push_back(write);
    }
  }

  static RegisterMask mask_in(const Bundle& chunk, RegisterKind kind, u64 first, u64 count) {
    const auto below = [&](u64 number) {
      return (u64{1} << lesser<u64>(saturating_sub<u64>(number, *chunk.fixed), 32)) - 1;
    };
    return kind == chunk.kind ? static_cast<RegisterMask>(below(first + count) & ~below(first)) : 0;
  }

  static RegisterMask mask_in(const Bundle& chunk, std::span<const Reserved> ranges) {
    RegisterMask mask = 0;
    for (const Reserved& range : ranges) mask |= mask_in(chunk, range.from.kind, range.from.first, range.count);
    return mask;
  }

  // A bundle that nothing names stands for those of 32 registers that are reserved, and another for those that calls
  // clobber.
  void add_unavailable(const Bundle& chunk) {
    const RegisterMask reserved = mask_in(chunk, task_->options->reserved);
    const RegisterMask clobbered = mask_in(chunk, task_->options->clobbered) & ~reserved;
    if (reserved != 0) {
      live.segments.push_back({{size_of(live.bundles)}, 0, point_count(*function_), reserved, /*is_certain=*/false});
      live.bundles.emplace_back(chunk).admits_fixed = true;
    }
    if (clobbered == 0) return;
    const BundleId id{size_of(live.bundles)};
    live.bundles.push_back(chunk);
    for (const InstructionId call : function_->instructions()) {
      if (!(*task_)[call].is_call) continue;
      RegisterMask lost = clobbered;
      for (const Operand& operand : function_->operands(call)) {
        const Bundle own = bundle_for(*task_->target, slice_of(function_->value(operand.value), operand));
        if (operand.is_def && own.fixed) lost &= ~mask_in(chunk, own.kind, *own.fixed, own.width);
      }
      const ProgPoint point = task_->reads(call) + 1;
      live.segments.push_back({id, point, point + 1, lost, /*is_certain=*/false});
      writes.push_back({id, point, lost});
    }
  }

  const FileTask* task_;
  const Function* function_;
  // By value.
  std::vector<bool> may_merge_;
};

}  // namespace regbudget::detail
