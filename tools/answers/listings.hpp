// What the commands on listings share: the file, the choice of functions, and each one's target and budget.
#pragma once

#include <functional>
#include <memory>
#include <regbudget/analysis/liveness.hpp>

#include "answers/target_choice.hpp"
#include "formats/mir/machine_function.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

struct ListingRequest {
  std::string path;
  // That function, or those with this in their name.
  std::string function;
  TargetChoice gpu;
};

struct Analysis {
  Legend legend;
  Liveness liveness;
  Target target;
  Budget budget;

  [[nodiscard]] Region instructions() const { return liveness.function().instructions(); }
};

// The file's target, with what `choice` overrides.
Target target_of(const Compilation& compilation, const std::string& function, const TargetChoice& choice);
Analysis analyze_listing(Listing listing, const TargetChoice& choice);

// Analyses the chosen functions one at a time, so that memory holds only one.
void each_analysis(const ListingRequest& request, const std::function<void(const Analysis&)>& visit);

// A MIR file, for the commands that rewrite its text.
class MirInput {
 public:
  explicit MirInput(const ListingRequest& request);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const mir::IrModule& module() const { return documents_.module; }
  // In the file's order.
  [[nodiscard]] const std::vector<const mir::FunctionText*>& chosen() const { return chosen_; }

  // Refuses MIR from after register allocation.
  void each_analysis(const std::function<void(const Analysis&, const mir::FunctionText&)>& visit) const;

 private:
  const ListingRequest* request_;
  std::unique_ptr<InputFile> file_;
  std::string_view text_;
  mir::Documents documents_;
  std::vector<const mir::FunctionText*> chosen_;
};

}  // namespace regbudget::tool
