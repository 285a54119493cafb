// Triton's cache keeps NAME.json beside NAME.hsaco and NAME.amdgcn. Its LDS is dynamic, so only the JSON has the bytes.
#pragma once

#include <string>

#include "formats/kernels/findings.hpp"
#include "formats/shelf.hpp"

namespace regbudget::tool {

// If `name` is one of those three, the one to read for its kernels; otherwise empty.
std::string triton_code(const Shelf& shelf, const std::string& name);

// Gives the kernels of `code` the launch that its record states, and returns the options that they were compiled with.
std::string add_triton_record(const Shelf& shelf, const std::string& code, Kernels& kernels);

// True for the record of a kernel for AMD GPUs.
bool is_triton_record(std::string_view text);

}  // namespace regbudget::tool
