#pragma once

#include <string_view>

#include "render/json.hpp"

namespace regbudget::tool {

using ObjectReader = detail::ObjectReader<Json>;

// Refuses bad syntax, and nesting or size past the limits.
Json parse_json(std::string_view text);

}  // namespace regbudget::tool
