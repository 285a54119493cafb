// Wait states before every instruction, as changes to the text of a MIR file.
#pragma once

#include <regbudget/nop_padding.hpp>

#include "formats/mir/documents.hpp"
#include "support/edits.hpp"

namespace regbudget::tool::mir {

class Padder {
 public:
  explicit Padder(std::string_view text) : line_end_(line_end(text)) {}

  void pad(const FunctionText& function, const Nops& padding);

  std::vector<Edit> edits;
  std::uint64_t instructions = 0;
  std::uint64_t code_bytes = 0;

 private:
  void flush(const Nops& padding, std::string_view location);

  std::string_view line_end_;
  std::vector<std::string_view> waiting_;
  std::size_t text_size_ = 0;
};

}  // namespace regbudget::tool::mir
