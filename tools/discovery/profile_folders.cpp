#include "discovery/profile_folders.hpp"

#include <utility>

#include "support/text.hpp"

namespace regbudget::tool {
namespace {

bool is_workload_summary(std::string_view name) {
  return is_one_of(lowered(file_name(name)), {"pmc_perf.csv", "pmc_perf.csv.gz"});
}

std::vector<Agent> agents_in(const SiblingFiles& siblings, const std::string& table) {
  return at_place(file_name(table), [&] { return read_agents(siblings.open(table)); });
}

}  // namespace

Findings ProfileFolders::read(const InputFile& table, const std::string& name,
                              const std::shared_ptr<const SiblingFiles>& siblings, bool is_named) {
  const auto [known, is_new] = folders_.try_emplace({siblings, name.substr(0, name.rfind('/') + 1)});
  Folder& folder = known->second;
  for (const std::string& other : is_new ? siblings->beside(name) : std::vector<std::string>{}) {
    const std::string folded = lowered(other);
    folder.has_summary = folder.has_summary || is_workload_summary(other);
    folder.is_workload = folder.is_workload || file_name(folded) == "sysinfo.csv";
    if (folded.ends_with("agent_info.csv"))
      folder.agent_tables[other.substr(0, folded.rfind("agent_info.csv"))] = other;
    if (folded.ends_with("sysinfo.csv")) folder.agent_tables[other] = other;
  }
  if (folder.is_workload &&
      ((folder.has_summary && !is_named && !is_workload_summary(name)) || std::exchange(folder.was_read, true)))
    return {};
  for (std::size_t end = name.rfind('_'); end != std::string::npos && end != 0; end = name.rfind('_', end - 1)) {
    if (const auto own = folder.agent_tables.find(name.substr(0, end + 1)); own != folder.agent_tables.end())
      return read_profiler_table(table, agents_in(*siblings, own->second));
  }
  if (!folder.all_agents) {
    std::vector<Agent> all;
    for (const auto& [prefix, other] : folder.agent_tables)
      std::ranges::move(agents_in(*siblings, other), std::back_inserter(all));
    folder.all_agents = std::move(all);
  }
  return read_profiler_table(table, *folder.all_agents);
}

}  // namespace regbudget::tool
