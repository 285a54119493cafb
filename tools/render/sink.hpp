#pragma once

#include <functional>
#include <string_view>

namespace regbudget::tool {

// Takes output piece by piece, for what can be too long to hold whole.
using Sink = std::function<void(std::string_view)>;

}  // namespace regbudget::tool
