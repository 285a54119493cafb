// What each command takes. Each returns its exit status, and throws BadInput.
#pragma once

#include <regbudget/regbudget.hpp>
#include <string>

namespace regbudget::tool {

struct CommonOptions {
  std::string target;
  Mode mode;
  bool json = false;
};

struct LimitsOptions : CommonOptions {
  Maybe<Waves> waves;
};

struct OccupancyOptions : CommonOptions {
  Usage usage;
  Maybe<Range<Threads>> workgroup;
  Maybe<Request<Waves>> waves_per_eu;
};

struct BudgetOptions : CommonOptions {
  Attributes attributes;
};

int run_targets(const CommonOptions& options);
int run_limits(const LimitsOptions& options);
int run_occupancy(const OccupancyOptions& options);
int run_budget(const BudgetOptions& options);
int run_query();

}  // namespace regbudget::tool
