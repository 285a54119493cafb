// Analyses finished functions, and all that they call.
#pragma once

#include "answers/kernels/kernel_survey.hpp"
#include "answers/listings/analysis.hpp"
#include "answers/listings/listing_request.hpp"
#include "formats/isa/document.hpp"

namespace regbudget::tool {

class CodeAnalyst {
 public:
  // At least one is there.
  struct Chosen {
    const isa::FunctionText* text = nullptr;
    const KernelRow* row = nullptr;
  };
  using Numbered = std::vector<std::pair<std::size_t, Chosen>>;
  // The order of reports: the number of a chosen function, and then 0 for itself or more for one that it calls.
  using Rank = std::pair<std::size_t, std::size_t>;
  // Both are called on several threads.
  using Visit = std::function<void(const Analysis&, Rank)>;
  using Fail = std::function<void(std::size_t number, const char* why)>;

  CodeAnalyst(const ListingRequest& request, const KernelSurvey& survey);

  // For rows of the survey that have their code. Without `fail`, it refuses code that cannot be read.
  void analyze_kernels(const Numbered& kernels, const Visit& visit, const Fail& fail = {}) const;
  // For functions of `document`.
  void analyze_document(const isa::Document& document, const Numbered& chosen, const Visit& visit) const;

 private:
  // All of `kernels` share one code object or text.
  void analyze_code(const Numbered& kernels, const Visit& visit) const;
  // `row` is that of the function itself, or with `is_callee` that of a kernel that calls it.
  [[nodiscard]] Analysis analysis(const isa::FunctionText& text, const isa::Document& document, const KernelRow* row,
                                  bool is_callee) const;

  const ListingRequest* request_;
  const KernelSurvey* survey_;
  SourceFiles sources_;
};

}  // namespace regbudget::tool
