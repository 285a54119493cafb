// A profiler's table needs the files beside it. A folder may have thousands, so each is listed once.
#pragma once

#include <memory>

#include "discovery/sibling_files.hpp"
#include "formats/kernels/tables.hpp"

namespace regbudget::tool {

class ProfileFolders {
 public:
  // Finds nothing in a further pass of a workload. The user may have asked for just this one, if `is_named`.
  Findings read(const InputFile& table, const std::string& name, const std::shared_ptr<const SiblingFiles>& siblings,
                bool is_named);

 private:
  struct Folder {
    // The tables of GPUs, by the prefix that they share with the files of one process.
    std::map<std::string, std::string, std::less<>> agent_tables;
    Maybe<std::vector<Agent>> all_agents;
    // rocprof-compute runs a workload once for each set of counters, and then sums the passes up.
    bool is_workload = false;
    bool has_summary = false;
    bool was_read = false;
  };

  std::map<std::pair<std::shared_ptr<const SiblingFiles>, std::string>, Folder> folders_;
};

}  // namespace regbudget::tool
