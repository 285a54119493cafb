#include <algorithm>

#include "render/listings/words.hpp"

namespace regbudget::tool {

std::string call_lines(const FunctionHeading& heading) {
  constexpr std::size_t shown = 5;
  const Calls& calls = heading.calls;
  std::string text;
  if (!calls.names.empty()) {
    std::vector<std::string> names;
    for (const std::string& name : std::span{calls.names}.first(std::min(shown, calls.names.size())))
      names.push_back(kernel_words(name));
    if (calls.names.size() > shown) names.push_back(fmt::format("{} more", calls.names.size() - shown));
    text = fmt::format("It calls {}.", listed(names));
  }
  if (calls.set_by) {
    text += fmt::format("{}Its count is set by {}, which has a report of its own.", text.empty() ? "" : " ",
                        kernel_words(calls.set_by->name));
  }
  return text.empty() ? text : text + "\n";
}

}  // namespace regbudget::tool
