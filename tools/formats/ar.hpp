// Static libraries in the GNU, BSD and thin forms. libarchive lacks the last.
#pragma once

#include <string_view>
#include <vector>

#include "formats/member.hpp"

namespace regbudget::tool {

bool is_ar(std::string_view bytes);

// Refuses a damaged archive, after it has added the members before the damage.
void list_ar_members(const Buffer& archive, std::vector<Member>& members);

}  // namespace regbudget::tool
