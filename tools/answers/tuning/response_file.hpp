// A build's recipe as arguments of the compiler. They reach the device code of its GPU alone.
#pragma once

#include <filesystem>

#include "answers/tuning/build.hpp"
#include "formats/driver_jobs.hpp"

namespace regbudget::tool {

// The attributes are written to a file whose name begins with `stem`.
std::vector<std::string> recipe_arguments(const DeviceCode& device, const Build& build,
                                          const std::filesystem::path& stem);

// Writes a response file with the recipes of `builds`, which are for different GPUs, and their attributes beside it.
void write_response_file(const std::filesystem::path& path, const DeviceCode& device,
                         const std::vector<const Build*>& builds);

// True for a file that `write_response_file` made.
bool is_recipe_file(const std::filesystem::path& path);

}  // namespace regbudget::tool
