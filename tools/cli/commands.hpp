// Each command takes its request and where its output goes. It returns the exit status, and throws BadInput.
#pragma once

#include "answers/kernels/check.hpp"
#include "answers/kernels/diff.hpp"
#include "answers/kernels/inspect.hpp"
#include "answers/listings/assign.hpp"
#include "answers/listings/pad.hpp"
#include "answers/listings/peak.hpp"
#include "answers/listings/plan.hpp"
#include "answers/listings/pressure.hpp"
#include "answers/listings/spills.hpp"
#include "answers/tuning/tune.hpp"
#include "answers/what_if/what_if.hpp"

namespace regbudget::tool {

struct Output {
  bool json = false;
  bool csv = false;
  bool markdown = false;
  // What --svg, --sarif or --output names, or empty.
  std::string file;
};

int run(const TargetChoice& request, const Output& output);
int run(const LimitsRequest& request, const Output& output);
int run(const OccupancyRequest& request, const Output& output);
int run(const BudgetRequest& request, const Output& output);
int run(PressureRequest request, const Output& output);
int run(SpillsRequest request, const Output& output);
int run(PeakRequest request, const Output& output);
int run(PlanRequest request, const Output& output);
int run(AssignRequest request, const Output& output);
int run(PadRequest request, const Output& output);
int run(InspectRequest request, const Output& output);
int run(CheckRequest request, const Output& output);
int run(DiffRequest request, const Output& output);
int run(TuneRequest request, const Output& output);
int run_query();

}  // namespace regbudget::tool
