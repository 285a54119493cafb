// The sections of Windows objects, DLLs and programs.
#pragma once

#include <string_view>
#include <utility>
#include <vector>

namespace regbudget::tool {

bool is_coff(std::string_view bytes);

// Each section's name and contents.
std::vector<std::pair<std::string_view, std::string_view>> coff_sections(std::string_view bytes);

}  // namespace regbudget::tool
