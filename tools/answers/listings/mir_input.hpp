// The functions that a request chooses from a MIR file.
#pragma once

#include <atomic>

#include "answers/listings/analysis.hpp"
#include "answers/listings/listing_request.hpp"
#include "formats/mir/machine_function.hpp"
#include "formats/mir/round_trip.hpp"
#include "support/input_file.hpp"
#include "support/parallel.hpp"

namespace regbudget::tool {

class MirInput {
 public:
  explicit MirInput(const ListingRequest& request);
  MirInput(const ListingRequest& request, InputFile file);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const mir::IrModule& module() const { return documents_.module; }
  [[nodiscard]] std::vector<std::string> notes() const {
    return std::vector(documents_.warning.empty() ? 0 : 1, documents_.warning);
  }
  // In the file's order.
  [[nodiscard]] const std::vector<const mir::FunctionText*>& chosen() const { return chosen_; }

  // The whole file with the edits of each function, for llc to finish from `resume`.
  [[nodiscard]] std::string rewritten(std::vector<std::vector<Edit>> edits, mir::Resume resume) const;

  // What `report` makes of each function's Analysis and index. Memory holds only the analyses that are being worked on.
  template <class Report>
  [[nodiscard]] auto report_each(Report report) const {
    return at_place(display_name(request_->path), [&] {
      auto reports = parallel_map(chosen_.size(), [&](std::size_t i) { return report(analysis(i), i); });
      require_virtual_registers();
      return reports;
    });
  }

 private:
  [[nodiscard]] Analysis analysis(std::size_t index) const;
  void require_virtual_registers() const;

  const ListingRequest* request_;
  InputFile file_;
  SourceFiles sources_;
  std::string_view text_;
  mir::Documents documents_;
  std::vector<const mir::FunctionText*> chosen_;
  mutable std::atomic<bool> has_values_ = false;
  mutable std::atomic<bool> looks_allocated_ = false;
};

}  // namespace regbudget::tool
