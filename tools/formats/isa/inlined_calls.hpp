#pragma once

#include <string>
#include <string_view>

namespace regbudget::tool::isa {

// llvm-objdump gives only the innermost line of an instruction. This adds the calls that it was inlined into, as the
// compiler's own comments have them, if an llvm-symbolizer lies beside `disassembler`.
std::string with_inlined_calls(const std::string& disassembly, const std::string& disassembler,
                               std::string_view object);

}  // namespace regbudget::tool::isa
