#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace regbudget::tool {

enum class YamlEvent : std::uint8_t { open, close, key, value };

// Calls `visit` for each mapping or sequence that opens or closes, and for each scalar. Refuses bad syntax.
void read_yaml(std::string_view text, const std::function<void(YamlEvent, std::string_view)>& visit);

}  // namespace regbudget::tool
