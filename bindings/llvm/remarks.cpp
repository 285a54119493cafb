#include "remarks.hpp"

#include <llvm/CodeGen/MachineOptimizationRemarkEmitter.h>
#include <llvm/Demangle/Demangle.h>

#include <cmath>
#include <sstream>

namespace regbudget::plugin {
namespace {

template <class Remark>
void emit(llvm::MachineFunction& machine, llvm::StringRef name, const std::string& text) {
  llvm::MachineOptimizationRemarkEmitter{machine, nullptr}.emit([&] {
    return Remark{"regbudget", name, machine.getFunction().getSubprogram(), &machine.front()}
           << llvm::demangle(machine.getName()) << ": " << text;
  });
}

void write_cycles(std::ostream& text, const CodeFigures& before, const CodeFigures& after) {
  const long tenths = before.cycles > 0 ? std::lround(1000 * ((after.cycles / before.cycles) - 1)) : 0;
  text << (tenths < 0 ? '-' : '+') << std::abs(tenths) / 10 << '.' << std::abs(tenths) % 10 << "% estimated cycles";
}

std::string gain_words(const Report& report) {
  const CodeFigures& before = report.before;
  const CodeFigures& after = report.after;
  // Passes that run after the reordering can undo its gain, or leave it to LLVM's allocator.
  const bool is_proven =
      report.is_assigned && (report.outcome != OptimizeOutcome::gains_wave || after.waves > before.waves);
  const bool is_claimed = is_proven || report.outcome == OptimizeOutcome::cuts_spills;
  std::ostringstream text;
  text << (is_claimed ? describe(report.outcome) : "lowers the pressure") << "; needs " << after.total_vgprs.value()
       << " VGPRs instead of about " << before.total_vgprs.value();
  if (after.waves != before.waves)
    text << ", for " << after.waves.value() << " waves instead of " << before.waves.value();
  if (report.has_new_code) {
    text << "; reordered";
    if (report.recomputed != 0) text << " with " << report.recomputed << " recomputed";
    write_cycles(text << ", at ", before, after);
  }
  if (!report.is_assigned) text << "; LLVM allocates";
  return text.str();
}

std::string miss_words(const Report& report) {
  std::ostringstream text;
  text << (report.before.spills > 0 ? "the spills would end at " : "another wave would come at ") << report.aim->value()
       << " VGPRs, and it needs about " << report.before.total_vgprs.value() << "; " << describe(report.outcome);
  if (report.rejected) {
    write_cycles(text << "; the best attempt needs " << report.rejected->total_vgprs.value() << ", at ", report.before,
                 *report.rejected);
  }
  return text.str();
}

}  // namespace

void Report::add_assignment(const Optimized& result) {
  is_assigned = result.program.assignment() != nullptr;
  if (!has_new_code && (is_assigned || !aim))
    *this = {result.outcome, result.before, result.after, result.aim, {}, false, 0, is_assigned};
  if (!is_assigned) return;
  after.total_vgprs = result.after.total_vgprs;
  after.waves = result.after.waves;
}

void remark(llvm::MachineFunction& machine, const Report& report) {
  if (is_gain(report.outcome)) {
    emit<llvm::MachineOptimizationRemark>(machine, name(report.outcome), gain_words(report));
  } else if (report.aim) {
    emit<llvm::MachineOptimizationRemarkMissed>(machine, name(report.outcome), miss_words(report));
  }
}

void remark_left_alone(llvm::MachineFunction& machine, const std::string& why) {
  emit<llvm::MachineOptimizationRemarkMissed>(machine, "left_alone", why);
}

}  // namespace regbudget::plugin
