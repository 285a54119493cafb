// The parts of a kernel's name that a compiler makes up, and that differ from one checkout or edit to the next.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace regbudget::tool {

struct LastingName {
  // The name without those parts.
  std::string text;
  // The line or serial number that was among them, or 0. It puts the kernels of one `text` in order.
  std::uint32_t number = 0;
};

// False for most names, which `lasting_name` would only copy.
bool may_be_made_up(std::string_view name);
LastingName lasting_name(std::string_view name);

}  // namespace regbudget::tool
