// The amdhsa or PAL metadata, which a code object holds as MessagePack and assembly as YAML.
#pragma once

#include <string_view>

#include "model/kernel.hpp"

namespace regbudget::tool {

Kernels read_msgpack_metadata(std::string_view bytes);
Kernels read_yaml_metadata(std::string_view text);

}  // namespace regbudget::tool
