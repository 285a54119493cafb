// The functions that a request chooses from finished code: assembly, a disassembly, a binary or a folder.
#pragma once

#include "answers/listings/code_analyst.hpp"

namespace regbudget::tool {

class FinishedInput {
 public:
  // `file` is null for a folder.
  FinishedInput(const ListingRequest& request, InputFile* file);

  [[nodiscard]] std::size_t size() const { return functions_.size(); }
  // Calls `visit` with the analysis of each chosen function and of all that those call, on several threads.
  void each_analysis(const CodeAnalyst::Visit& visit) const;

  // With those that a brief request leaves out unread.
  std::size_t total = 0;
  std::vector<std::string> notes;
  // The files of a folder or archive that could not be read.
  std::vector<std::string> errors;

 private:
  using Chosen = CodeAnalyst::Chosen;

  void choose_from_text(Collection described);
  void choose_from_kernels(const Input& input);
  void choose_rows(const Input& input, const std::function<bool(const Kernel&)>& wants_code);

  const ListingRequest* request_;
  // Of a text that the user named.
  isa::Document document_;
  KernelSurvey survey_;
  std::vector<Chosen> functions_;
};

}  // namespace regbudget::tool
