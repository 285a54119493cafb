// The file that `plan --profile` takes. docs/how-to/plan.md gives its format.
#pragma once

#include <string_view>

#include "model/profile.hpp"

namespace regbudget::tool {

Profile read_profile(std::string_view text);

}  // namespace regbudget::tool
