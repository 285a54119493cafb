// The functions that a request chooses from a MIR file.
#pragma once

#include <atomic>

#include "answers/listings/analysis.hpp"
#include "answers/listings/listing_request.hpp"
#include "formats/mir/round_trip.hpp"
#include "support/input_file.hpp"

namespace regbudget::tool {

class MirInput {
 public:
  explicit MirInput(const ListingRequest& request);
  MirInput(const ListingRequest& request, InputFile file);

  [[nodiscard]] const mir::IrModule& module() const { return documents_.module; }
  [[nodiscard]] std::vector<std::string> notes() const {
    return std::vector(documents_.warning.empty() ? 0 : 1, documents_.warning);
  }
  // In the file's order.
  [[nodiscard]] const std::vector<const mir::FunctionText*>& chosen() const { return chosen_; }

  using Pass = std::function<void(mir::MachineFunction&, std::size_t index)>;

  // Parses each chosen function and runs `pass` on it, on several threads. Memory holds only the functions that are
  // being worked on. With `resume`, it returns the whole file as the pass left it, for llc to finish from there.
  std::string run(const Pass& pass, Maybe<mir::Resume> resume = {}) const;  // NOLINT(modernize-use-nodiscard)

  [[nodiscard]] Analysis analysis(const mir::MachineFunction& machine) const;

  // What `report` makes of each function's Analysis and index.
  template <class Report>
  [[nodiscard]] auto report_each(Report report) const {
    std::vector<std::invoke_result_t<Report, const Analysis&, std::size_t>> reports(chosen_.size());
    run([&](const mir::MachineFunction& machine, std::size_t i) { reports[i] = report(analysis(machine), i); });
    return reports;
  }

 private:
  const ListingRequest* request_;
  InputFile file_;
  SourceFiles sources_;
  mir::Documents documents_;
  std::vector<const mir::FunctionText*> chosen_;
  mutable std::atomic<bool> has_values_ = false;
  mutable std::atomic<bool> looks_allocated_ = false;
};

}  // namespace regbudget::tool
