#include "passes.hpp"

#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunctionPass.h>
#include <llvm/CodeGen/MachineRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Function.h>

#include <map>
#include <optional>
#include <regbudget/analysis/optimize.hpp>
#include <regbudget/analysis/reassign.hpp>

#include "allocation.hpp"
#include "constraints.hpp"
#include "remarks.hpp"
#include "rewriting.hpp"

namespace regbudget::plugin {
namespace {

// What the passes of one pipeline share.
struct Shared {
  Settings settings;
  std::map<const llvm::TargetRegisterInfo*, RegisterNames> names{};
  // For the functions that may gain, from the first pass to the last.
  std::map<const llvm::Function*, Report> reports{};

  [[nodiscard]] OptimizeOptions options_for(const Subject& subject) const {
    return {Goal::no_scratch, settings.seeks_waves && subject.sets_waves, subject.reserved,       subject.headroom,
            subject.sgprs,    settings.effort.value_or(default_effort),   /*shares_copies=*/false};
  }
};

class SubjectPass : public llvm::MachineFunctionPass {
 public:
  SubjectPass(char& id, std::shared_ptr<Shared> shared) : MachineFunctionPass(id), shared_(std::move(shared)) {}

 protected:
  Shared& shared() { return *shared_; }

  // Nothing for a function to leave alone. `why_not` then says why, unless its author or the user asked for that.
  std::optional<Subject> subject_of(llvm::MachineFunction& machine, std::string& why_not) {
    const llvm::Function& function = machine.getFunction();
    if (function.hasOptNone() || !shared_->settings.is_chosen(function.getName())) return {};
    const Result<Target> target = target_of(machine);
    using namespace llvm::CallingConv;
    if (!target) {
      why_not = "regbudget does not know the GPU '" + machine.getSubtarget().getCPU().str() + "'";
    } else if (!llvm::is_contained<ID>({AMDGPU_KERNEL, C, Fast}, function.getCallingConv())) {
      why_not = "it is neither a compute kernel nor a device function";
    } else {
      const llvm::TargetRegisterInfo* const info = machine.getSubtarget().getRegisterInfo();
      return Subject{machine, *target, shared_->names.try_emplace(info, *info).first->second};
    }
    return {};
  }

 private:
  std::shared_ptr<Shared> shared_;
};

std::vector<std::uint32_t> numbers_of(const Lowered& lowered) {
  std::vector<std::uint32_t> numbers;
  numbers.reserve(lowered.registers.size());
  for (const llvm::Register reg : lowered.registers) numbers.push_back(reg.isVirtual() ? reg.virtRegIndex() : 0);
  return numbers;
}

bool has_vector_spills(const llvm::MachineFrameInfo& frame) {
  return llvm::any_of(llvm::seq(frame.getObjectIndexEnd()), [&](int slot) {
    return frame.isSpillSlotObjectIndex(slot) && !frame.isDeadObjectIndex(slot) && frame.getStackID(slot) == 0;
  });
}

class ReorderPass : public SubjectPass {
 public:
  explicit ReorderPass(std::shared_ptr<Shared> shared) : SubjectPass(id, std::move(shared)) {}

  [[nodiscard]] llvm::StringRef getPassName() const override { return "regbudget: reorder and recompute"; }

  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.addRequired<llvm::AAResultsWrapperPass>().addRequired<llvm::LiveIntervalsWrapperPass>().setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& machine) override {
    std::string why_not;
    const std::optional<Subject> subject = subject_of(machine, why_not);
    if (!why_not.empty()) remark_left_alone(machine, "left alone, since " + why_not);
    if (!subject) return false;
    const Lowered lowered = lower(*subject, Files::both);
    const OptimizeOptions options = shared().options_for(*subject);
    if (!lowered.liveness)
      remark_left_alone(machine, "left alone, since it is too large, or has operands that regbudget cannot model");
    if (!lowered.liveness || !may_gain(subject->target, subject->budget, *lowered.liveness, options)) return false;
    if (has_many_halves(*lowered.liveness)) {
      remark_left_alone(machine, "not reordered, since LLVM packs its many 16-bit values in pairs");
      return false;
    }

    const Program given = constrained(*subject, lowered, getAnalysis<llvm::AAResultsWrapperPass>().getAAResults());
    const Optimized result = optimize(subject->target, subject->budget, given, options).value_or({});
    Report& report = shared().reports[&machine.getFunction()] = {result.outcome, result.before, result.after,
                                                                 result.aim, result.rejected};
    if (!is_gain(result.outcome)) return false;
    report.has_new_code = true;
    report.recomputed =
        static_cast<std::uint32_t>(llvm::count_if(result.program.function().instructions(), [&](InstructionId one) {
          return result.program.origin(one)->is_copy;
        }));
    apply_code(*subject, lowered, result.program, getAnalysis<llvm::LiveIntervalsWrapperPass>().getLIS());
    return true;
  }

 private:
  static inline char id = 0;
};

class AssignPass : public SubjectPass {
 public:
  enum class Turn : std::uint8_t { before_llvm, after_llvm };

  AssignPass(std::shared_ptr<Shared> shared, Turn turn) : SubjectPass(id, std::move(shared)), turn_(turn) {}

  [[nodiscard]] llvm::StringRef getPassName() const override { return "regbudget: assign vector registers"; }

  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override {
    usage.addRequired<llvm::LiveIntervalsWrapperPass>().addRequired<llvm::LiveRegMatrixWrapperLegacy>();
    usage.addRequired<llvm::VirtRegMapWrapperLegacy>().setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction& machine) override {
    std::string why_not;
    const std::optional<Subject> subject = subject_of(machine, why_not);
    if (!subject) return false;
    const Allocation allocation{&*subject, &getAnalysis<llvm::LiveIntervalsWrapperPass>().getLIS(),
                                &getAnalysis<llvm::LiveRegMatrixWrapperLegacy>().getLRM(),
                                &getAnalysis<llvm::VirtRegMapWrapperLegacy>().getVRM()};
    if (turn_ == Turn::before_llvm) return assign_before(allocation);
    const auto entry = shared().reports.extract(&machine.getFunction());
    Report report = entry ? entry.mapped() : Report{};
    const bool changes = !report.is_assigned && assign_after(allocation, report);
    remark(machine, report);
    return changes;
  }

 private:
  static bool apply(const Allocation& allocation, const Lowered& lowered, const Optimized& result, Report& report) {
    const Assignment* const assignment = result.program.assignment();
    const bool is_taken = assignment != nullptr && allocation.replace(lowered, *assignment);
    if (assignment != nullptr && !is_taken) {
      remark_left_alone(*allocation.subject->machine,
                        "not assigned, since LLVM objects to a register of our assignment");
    } else {
      report.add_assignment(result);
    }
    return is_taken;
  }

  bool assign_before(const Allocation& allocation) {
    const Subject& subject = *allocation.subject;
    const auto entry = shared().reports.find(&subject.machine->getFunction());
    if (entry == shared().reports.end()) return false;
    Report& report = entry->second;
    Lowered lowered;
    const auto lower_and_assign = [&] {
      lowered = lower(subject, Files::vector);
      return lowered.liveness
                 ? assign_before_llvm(subject.target, subject.budget, Program{lowered.liveness},
                                      shared().options_for(subject), numbers_of(lowered), report.has_new_code)
                 : Optimized{};
    };
    Optimized result = lower_and_assign();
    if (!lowered.liveness) return false;
    const bool was_to_fit = report.has_new_code && report.outcome != OptimizeOutcome::cuts_spills;
    const bool falls_short = result.program.assignment() == nullptr || result.after.waves < report.after.waves;
    const bool is_loosened =
        was_to_fit && falls_short && loosen_clauses(subject, lowered, *report.aim, *allocation.intervals);
    if (is_loosened) result = lower_and_assign();
    return apply(allocation, lowered, result, report) || is_loosened;
  }

  // Only now is it known whether LLVM falls short of a wave.
  bool assign_after(const Allocation& allocation, Report& report) {
    const Subject& subject = *allocation.subject;
    const OptimizeOptions options = shared().options_for(subject);
    // After a spill, LLVM 22 can leave segments in its matrix that no interval has any more.
    if (!options.seeks_waves || has_vector_spills(subject.machine->getFrameInfo())) return false;
    const auto [vgprs, agprs] = allocation.counts();
    if (!lacks_waves(subject.target, subject.budget, options, vgprs, agprs)) return false;
    const Lowered lowered = lower(subject, Files::vector);
    return lowered.liveness &&
           apply(allocation, lowered,
                 assign_after_llvm(subject.target, subject.budget, Program{lowered.liveness}, options, vgprs, agprs),
                 report);
  }

  static inline char id = 0;
  Turn turn_;
};

}  // namespace

Passes make_passes(const Settings& settings) {
  const auto shared = std::make_shared<Shared>(Shared{settings});
  return {new ReorderPass{shared}, new AssignPass{shared, AssignPass::Turn::before_llvm},
          new AssignPass{shared, AssignPass::Turn::after_llvm}};
}

}  // namespace regbudget::plugin
