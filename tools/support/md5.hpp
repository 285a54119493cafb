#pragma once

#include <string>
#include <string_view>

namespace regbudget::tool {

// In lower-case hexadecimal.
std::string md5_of(std::string_view bytes);

}  // namespace regbudget::tool
