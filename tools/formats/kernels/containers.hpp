// Finds the kernels in a binary, whatever holds them. Content decides, since extensions mislead.
#pragma once

#include <string_view>

#include "formats/kernels/findings.hpp"

namespace regbudget::tool {

// An ELF or Windows file, a bundle, an offload binary, or bitcode.
bool is_container(std::string_view bytes);

Findings read_container(std::string_view bytes, const ReadOptions& options = {});

}  // namespace regbudget::tool
