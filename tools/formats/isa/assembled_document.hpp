// The functions of a text, as the assembler reads them.
#pragma once

#include <string_view>

#include "formats/isa/assembler.hpp"
#include "formats/isa/document.hpp"

namespace regbudget::tool::isa {

// Plain text, such as a compiler writes, is only split. Any other is assembled and disassembled first.
Document read_document(std::string_view text, const AssemblerOptions& options);

}  // namespace regbudget::tool::isa
