// What the line tables of a code object say of its source files.
#pragma once

#include <string>

#include "formats/kernels/elf_file.hpp"

namespace regbudget::tool::isa {

// The MD5 of each file in hexadecimal, with spaces between. Empty unless every table has them.
std::string source_checksums(const ElfFile& elf);

}  // namespace regbudget::tool::isa
