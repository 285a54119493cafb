// Which values should be recomputed, so that the pressure fits?
#pragma once

#include <regbudget/analysis/rewrite.hpp>
#include <regbudget/analysis/wave_profile.hpp>

#include "answers/listings/function_heading.hpp"
#include "answers/listings/mir_input.hpp"
#include "answers/listings/named_parts.hpp"

namespace regbudget::tool {

struct PlanRequest {
  ListingRequest input;
  // In place of each function's own budget.
  Maybe<Waves> waves;
  Goal goal = Goal::fits;
  // The path of a profile, or empty.
  std::string profile;
  bool with_rewrite = false;
  bool with_values = false;
};

struct ReportedMove {
  std::string value;
  std::string copy;
  RegisterKind kind;
  double cost;
  std::vector<NamedPlace> defs;
  NamedPlace before;
};

// How the output of a plan for a number of waves asks the compiler for them.
struct WavesRequest {
  enum class Status : std::uint8_t {
    set,        // The output has the attribute.
    needless,   // The function's own budget keeps those waves.
    unreached,  // Forcing them would make it spill.
    no_ir,      // There is no IR function to carry the attribute.
  };

  Status status;
  Waves aimed;
  // Fewer than `aimed` if something other than registers allows no more.
  Waves possible;
  // Of amdgpu-waves-per-eu.
  std::string value;
};

struct FunctionPlan {
  // With the budget that was aimed at, and the demand after the plan.
  FunctionHeading heading;
  Demand before;
  bool reached;
  double cost;
  ProfiledFrequencies weights;
  // For each source block that was measured, its name in the profile.
  std::vector<std::string> source_names;
  std::vector<ReportedMove> moves{};
  Maybe<NamedPeak> obstacle{};
  // Only if the request has waves and an output.
  Maybe<WavesRequest> waves_request{};
};

using PlanAnswer = MirReports<FunctionPlan>;

PlanAnswer answer(const PlanRequest& request);

}  // namespace regbudget::tool
