// What each command takes. Each returns its exit status, and throws BadInput.
#pragma once

#include <regbudget/regbudget.hpp>
#include <string>
#include <vector>

namespace regbudget::tool {

struct CommonOptions {
  std::string target;
  Maybe<Rules> rules;
  Mode flags;
  bool json = false;

  // The mode that a file implies, with whatever the flags override.
  [[nodiscard]] Mode mode(Mode implied = {}) const {
    implied.rules = rules.value_or(implied.rules);
    if (flags.wave_size != 0) implied.wave_size = flags.wave_size;
    if (flags.dynamic_vgpr_block != 0) implied.dynamic_vgpr_block = flags.dynamic_vgpr_block;
    implied.cu_mode = implied.cu_mode || flags.cu_mode;
    return implied;
  }
};

struct LimitsOptions : CommonOptions {
  Maybe<Waves> waves;
};

struct OccupancyOptions : CommonOptions {
  Usage usage;
  Maybe<Range<Threads>> workgroup;
  Maybe<Request<Waves>> waves_per_eu;
  std::string svg;
};

struct BudgetOptions : CommonOptions {
  Attributes attributes;
};

struct MirOptions : CommonOptions {
  std::string path;
  std::string function;
};

struct PressureOptions : MirOptions {
  bool instructions = false;
  std::string svg;
};

struct PeakOptions : MirOptions {
  std::vector<std::string> kinds;
  Maybe<std::uint32_t> block;
  Maybe<Request<std::uint32_t>> lines;
  Maybe<std::uint32_t> at;
  bool all_places = false;
  bool values = false;
};

struct PlanOptions : MirOptions {
  Maybe<Waves> waves;
  bool vectors_fit = false;
  std::string profile;
  std::string output;
};

struct PadOptions : MirOptions {
  WaitStates wait_states;
  std::string output;
};

struct KernelOptions : CommonOptions {
  std::vector<std::string> paths;
  std::string name;
  Maybe<Range<Threads>> workgroup;
  Maybe<Bytes> dynamic_lds;
};

struct InspectOptions : KernelOptions {
  std::string sort;
  Maybe<std::uint32_t> top;
  bool all = false;
  bool csv = false;
};

struct CheckOptions : KernelOptions {
  Maybe<Waves> min_waves;
  bool no_spills = false;
  std::string baseline;
};

int run_targets(const CommonOptions& options);
int run_limits(const LimitsOptions& options);
int run_occupancy(const OccupancyOptions& options);
int run_budget(const BudgetOptions& options);
int run_query();
int run_pressure(const PressureOptions& options);
int run_peak(const PeakOptions& options);
int run_plan(const PlanOptions& options);
int run_pad(const PadOptions& options);
int run_inspect(const InspectOptions& options);
int run_check(const CheckOptions& options);

}  // namespace regbudget::tool
