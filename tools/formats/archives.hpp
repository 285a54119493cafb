// Static libraries, and zip files such as Python's wheels.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "support/input_file.hpp"

namespace regbudget::tool {

struct Member {
  std::string name;
  // Gives at least the first `size` bytes. It is empty in a thin archive, whose members are files beside it.
  std::function<Buffer(std::size_t size)> open;
};

bool is_archive(std::string_view bytes);

// Refuses a damaged archive, after it has added the members before the damage.
void list_members(const Buffer& archive, std::vector<Member>& members);

}  // namespace regbudget::tool
