// Measured wave counts, by the names of functions and of their source blocks.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace regbudget::tool {

struct FunctionProfile {
  std::uint64_t entry_waves = 0;
  // By the name of the source block, as it was written.
  std::map<std::string, std::uint64_t> waves;
};

using Profile = std::map<std::string, FunctionProfile>;

}  // namespace regbudget::tool
