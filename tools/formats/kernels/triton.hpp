// Triton's record of a kernel. Its LDS is dynamic, so only this JSON has the bytes.
#pragma once

#include <string>

#include "formats/json.hpp"
#include "model/kernel.hpp"

namespace regbudget::tool {

// True for the record of a kernel for AMD GPUs.
bool is_triton_record(std::string_view text);
// The same for any GPU, and also for one that is cut short.
bool may_be_triton_record(std::string_view text);

// Gives `kernels` the launch that the record states, and `source` the options that they were compiled with.
void read_triton_record(const Json& json, Kernels& kernels, Source& source);

// The record has no constant arguments, but Triton's IR shows their effect: "tiles=64x32x64 arguments=*f16:16,i32".
std::string triton_specialization(std::string_view ir);

}  // namespace regbudget::tool
