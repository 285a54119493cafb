#include "formats/mir/positions.hpp"

#include <filesystem>
#include <ranges>

#include "support/input_limits.hpp"
#include "support/text.hpp"

namespace regbudget::tool::mir {

std::uint32_t Positions::find(std::string_view location) {
  std::vector<std::string_view> new_nodes;
  std::uint32_t index = none;
  // The bound ends a chain that a damaged file has made circular.
  for (std::string_view node = module_->node(location); !node.empty() && new_nodes.size() < limit::inlined_calls;
       node = module_->node(after(node, "inlinedAt: "))) {
    if (const auto known = positions_.find(node.data()); known != positions_.end()) {
      index = known->second;
      break;
    }
    new_nodes.push_back(node);
  }
  for (const std::string_view node : std::views::reverse(new_nodes)) {
    legend_->positions.push_back({file_of(node), leading_number(after(node, "line: ")).value_or(0), index});
    positions_[node.data()] = index = size_of(legend_->positions) - 1;
  }
  return index;
}

std::uint32_t Positions::file_of(std::string_view location_node) {
  const std::string_view scope = module_->node(after(location_node, "scope: "));
  const std::string_view file = module_->node(after(scope, "file: "));
  std::string_view name = after(file, "filename: ");
  std::string_view folder = after(file, "directory: ");
  if (name.empty()) return none;
  const auto [entry, is_new] = files_.try_emplace(name.data(), size_of(legend_->files));
  if (!is_new) return entry->second;
  legend_->files.push_back((std::filesystem::path{take_ir_name(folder)} / take_ir_name(name)).string());
  legend_->checksums.emplace(legend_->files.back(), before_any(after(file, "CSK_MD5, checksum: \""), "\""));
  return entry->second;
}

}  // namespace regbudget::tool::mir
