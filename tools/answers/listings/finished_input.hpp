// The functions that a request chooses from finished code: assembly, a disassembly, a binary or a folder.
#pragma once

#include "answers/kernels/kernel_survey.hpp"
#include "answers/listings/analysis.hpp"
#include "answers/listings/listing_request.hpp"
#include "formats/isa/document.hpp"

namespace regbudget::tool {

class FinishedInput {
 public:
  // `file` is null for a folder.
  FinishedInput(const ListingRequest& request, InputFile* file);

  [[nodiscard]] std::size_t size() const { return functions_.size(); }
  // Calls `visit` with each function's analysis and index, on several threads.
  void each_analysis(const std::function<void(const Analysis&, std::size_t)>& visit) const;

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
  void analyze_code(const std::vector<std::size_t>& indices,
                    const std::function<void(const Analysis&, std::size_t)>& visit) const;
  [[nodiscard]] Analysis analysis(const isa::FunctionText& text, const isa::Document& document,
                                  const KernelRow* row) const;

  const ListingRequest* request_;
  SourceFiles sources_;
  // Of a text that the user named.
  isa::Document document_;
  KernelSurvey survey_;
  std::vector<Chosen> functions_;
};

}  // namespace regbudget::tool
