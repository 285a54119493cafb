// The ops of the JSON protocol that take a function.
#pragma once

#include <regbudget/analysis/optimized.hpp>
#include <regbudget/analysis/passes.hpp>

namespace regbudget::tool {

class ObjectReader;

struct LivenessAnswer {
  Liveness liveness;
  Pressure most;
  std::vector<ValueId> undefined;
};

struct DemandAnswer {
  Demand demand;
  Peak peak;
  std::vector<ValueId> undefined;
};

struct AssignmentAnswer {
  // Its copies number an operand among the instruction's uses alone.
  Assignment assignment;
  std::vector<ValueId> undefined;
};

struct FaultAnswer {
  Maybe<AssignmentFault> fault;
};

struct RewriteAnswer {
  PlannedProgram planned;
  // Those that the request gave.
  std::vector<Maybe<double>> frequencies;
};

struct ScheduleAnswer {
  Program program;
  Demand before;
  Demand after;
  double cycles_before = 0;
  double cycles_after = 0;
};

struct OptimizeAnswer {
  Optimized result;
  // As for `AssignmentAnswer`.
  std::vector<RemainingCopy> copies;
  std::vector<Maybe<double>> frequencies;
};

LivenessAnswer answer_liveness(ObjectReader& request);
DemandAnswer answer_demand(ObjectReader& request);
AssignmentAnswer answer_assignment(ObjectReader& request);
FaultAnswer answer_check_assignment(ObjectReader& request);
RewriteAnswer answer_rewrite(ObjectReader& request);
ScheduleAnswer answer_schedule(ObjectReader& request);
OptimizeAnswer answer_optimize(ObjectReader& request);

}  // namespace regbudget::tool
