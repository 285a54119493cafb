// The functions that a request chooses from finished code: assembly, a disassembly, a binary or a folder.
#pragma once

#include "answers/kernels/kernel_survey.hpp"
#include "answers/listings/analysis.hpp"
#include "answers/listings/listing_request.hpp"
#include "formats/isa/document.hpp"

namespace regbudget::tool {

class FinishedInput {
 public:
  // The order of reports: the index of a chosen function, and then 0 for itself or more for one that it calls.
  using Rank = std::pair<std::size_t, std::size_t>;
  using Visit = std::function<void(const Analysis&, Rank)>;

  // `file` is null for a folder.
  FinishedInput(const ListingRequest& request, InputFile* file);

  [[nodiscard]] std::size_t size() const { return functions_.size(); }
  // Calls `visit` with the analysis of each chosen function and of all that those call, on several threads.
  void each_analysis(const Visit& visit) const;

  // With those that a brief request leaves out unread.
  std::size_t total = 0;
  std::vector<std::string> notes;
  // The files of a folder or archive that could not be read.
  std::vector<std::string> errors;

 private:
  // At least one is there.
  struct Chosen {
    const isa::FunctionText* text = nullptr;
    const KernelRow* row = nullptr;
  };

  void choose_from_text(Collection described);
  void choose_from_kernels(const Input& input);
  void choose_rows(const Input& input, const std::function<bool(const Kernel&)>& wants_code);
  void analyze_code(const std::vector<std::size_t>& indices, const Visit& visit) const;
  // `chosen` are functions of `document`, each with its index.
  void analyze_document(const isa::Document& document, const std::vector<std::pair<std::size_t, Chosen>>& chosen,
                        const Visit& visit) const;
  // `row` is that of the function itself, or with `is_callee` that of a kernel that calls it.
  [[nodiscard]] Analysis analysis(const isa::FunctionText& text, const isa::Document& document, const KernelRow* row,
                                  bool is_callee) const;

  const ListingRequest* request_;
  SourceFiles sources_;
  // Of a text that the user named.
  isa::Document document_;
  KernelSurvey survey_;
  std::vector<Chosen> functions_;
};

}  // namespace regbudget::tool
