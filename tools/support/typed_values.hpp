// Values as people type them. Each function refuses what it cannot read, naming the cause.
#pragma once

#include <cstdint>
#include <regbudget/regbudget.hpp>
#include <string_view>

namespace regbudget::tool {

std::uint32_t parse_number(std::string_view text);
// "16384", "16K", "16 KiB".
Bytes parse_bytes(std::string_view text);
// "2", "2,4" or "2:4".
Request<std::uint32_t> parse_request(std::string_view text);
// "256", "64:256" or "64,256".
Range<Threads> parse_workgroup(std::string_view text);
Rules parse_rules(std::string_view text);
std::uint32_t parse_wave_size(std::string_view text);

}  // namespace regbudget::tool
