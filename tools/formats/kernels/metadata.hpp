// The amdhsa or PAL metadata, which a code object holds as MessagePack and assembly as YAML.
#pragma once

#include <string_view>

#include "model/kernel.hpp"

namespace regbudget::tool {

// True for the key of a kernel's name or of a figure that is read, such as ".vgpr_count".
bool is_metadata_key(std::string_view key);

Kernels read_msgpack_metadata(std::string_view bytes);
Kernels read_yaml_metadata(std::string_view text);

}  // namespace regbudget::tool
