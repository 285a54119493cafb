// What the MIR commands share: the file, the choice of functions, and each one's target and budget.
#pragma once

#include <functional>
#include <regbudget/analysis/peak.hpp>

#include "commands/commands.hpp"
#include "readers/input_file.hpp"
#include "readers/mir/machine_function.hpp"
#include "render/json.hpp"

namespace regbudget::tool {

struct AnalyzedFunction {
  const mir::FunctionText* text;
  const mir::IrModule* module;
  mir::Sources sources;
  Liveness liveness;
  Target target;
  Budget budget;

  [[nodiscard]] Region instructions() const { return liveness.function().instructions(); }
  [[nodiscard]] std::uint32_t line(InstructionId id) const { return sources.instructions[id.index].line; }
  [[nodiscard]] std::uint32_t number(BlockId id) const { return sources.blocks[id.index].number; }
  [[nodiscard]] mir::InstructionText parsed(InstructionId id) const;
  // "gemm.cl:20", or empty.
  [[nodiscard]] std::string source_line(InstructionId id) const {
    return module->source_line(parsed(id).debug_location);
  }
};

class MirInput {
 public:
  explicit MirInput(const MirOptions& options);

  [[nodiscard]] std::string_view text() const { return text_; }
  // Those that --function names, in the file's order.
  [[nodiscard]] const std::vector<const mir::FunctionText*>& chosen() const { return chosen_; }
  [[nodiscard]] Target target_of(const mir::FunctionText& function) const;

  // Analyses the chosen functions one at a time. Refuses MIR from after register allocation.
  void analyze_each(const std::function<void(const AnalyzedFunction&)>& visit) const;

  // Runs `action`, and puts the file's name, and the line if there is one, in front of whatever it refuses.
  void in_file(const std::function<void()>& action) const;

 private:
  [[nodiscard]] Attributes attributes_of(const mir::FunctionText& function, const Target& target) const;
  void choose_functions();

  const MirOptions* options_;
  std::unique_ptr<InputFile> file_;
  std::string_view text_;
  mir::Documents documents_;
  std::vector<const mir::FunctionText*> chosen_;
};

// Prints one report for each function: as text, or as the "functions" of a JSON document.
void print_reports(const MirOptions& options, const std::vector<std::string>& reports);

}  // namespace regbudget::tool
