// The files that assembly includes. llvm-mc would look in the working folder first, and cannot look into an archive.
#pragma once

#include "formats/isa/assembler.hpp"

namespace regbudget::tool::isa {

// True if a line of `text` is an .include.
bool has_include(std::string_view text);

// `source` with the lines of each included file in its place. One that is not found becomes an .error, since a
// condition may leave it out.
DerivedText with_includes(const DerivedText& source, const AssemblerOptions& options);

}  // namespace regbudget::tool::isa
