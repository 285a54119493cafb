// Wait states before every instruction, as changes to the text of a MIR file.
#pragma once

#include <regbudget/hardware/nop_padding.hpp>

#include "formats/mir/documents.hpp"
#include "support/edits.hpp"

namespace regbudget::tool::mir {

class Padder {
 public:
  explicit Padder(std::string_view text) : line_end_(line_end(text)) {}

  void pad(const FunctionText& function, const Nops& padding);

  [[nodiscard]] std::vector<Edit> edits() const;

  std::uint64_t instructions = 0;
  std::uint64_t code_bytes = 0;

 private:
  // The text is made only once all of it is known to be within the limit.
  struct Site {
    std::string_view indent;
    std::string_view location;
    Nops padding;
  };

  [[nodiscard]] std::string nop_line(const Site& site, std::uint32_t index) const;
  void flush(const Nops& padding, std::string_view location);

  std::string_view line_end_;
  std::vector<std::string_view> waiting_;
  std::vector<Site> sites_;
  std::size_t text_size_ = 0;
};

}  // namespace regbudget::tool::mir
