// Triton's cache keeps NAME.json beside NAME.hsaco and NAME.amdgcn.
#pragma once

#include <string>

#include "discovery/sibling_files.hpp"
#include "model/kernel.hpp"

namespace regbudget::tool {

// If `name` is one of those three, the one to read for its kernels; otherwise empty.
std::string triton_code(const SiblingFiles& siblings, const std::string& name);

// Reads the record beside `code` into its kernels, and what they were compiled for into `source`.
void add_triton_record(const SiblingFiles& siblings, const std::string& code, Kernels& kernels, Source& source);

}  // namespace regbudget::tool
