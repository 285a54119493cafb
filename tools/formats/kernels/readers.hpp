// One reader for each form in which kernels come.
#pragma once

#include <string_view>

#include "model/kernel.hpp"

namespace regbudget::tool {

// An ELF file for AMDGPU, linked or not, of version 3 to 6.
Kernels read_code_object(std::string_view bytes);

// Assembly with .amdhsa_kernel directives or an .amdgpu_metadata block.
Kernels read_assembly(std::string_view text);

// The remarks of -Rpass-analysis=kernel-resource-usage, anywhere in a build log.
Kernels read_remarks(std::string_view text);

}  // namespace regbudget::tool
