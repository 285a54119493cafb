// The source positions of finished code, from .loc and from the comments of the compiler and of llvm-objdump.
#pragma once

#include <map>

#include "formats/isa/document.hpp"
#include "model/listing.hpp"

namespace regbudget::tool::isa {

class Positions {
 public:
  Positions(const Document& document, Legend& legend) : document_(&document), legend_(&legend) {}

  // These give an index in the legend, or none.
  std::uint32_t of_directive(const Statement& loc);
  // "a.h:3:5 @[ k.hip:20:1 ]": a line, and the calls that it was inlined into. Columns may be missing.
  std::uint32_t of_chain(std::string_view chain, std::uint32_t at_line);

 private:
  std::uint32_t add(std::string_view path, std::uint32_t line, std::uint32_t caller);

  const Document* document_;
  Legend* legend_;
  std::unordered_map<std::string_view, std::uint32_t> chains_;
  std::unordered_map<std::string_view, std::uint32_t> files_;
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> positions_;
};

}  // namespace regbudget::tool::isa
