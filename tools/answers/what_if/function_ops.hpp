// The ops of the JSON protocol that take a function.
#pragma once

#include <regbudget/analysis/check_assignment.hpp>
#include <regbudget/analysis/remat.hpp>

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
  Plan plan;
  // Those of the request, which the rewritten function inherits.
  std::vector<InstructionTraits> traits;
  std::vector<Maybe<double>> frequencies;
};

LivenessAnswer answer_liveness(ObjectReader& request);
DemandAnswer answer_demand(ObjectReader& request);
AssignmentAnswer answer_assignment(ObjectReader& request);
FaultAnswer answer_check_assignment(ObjectReader& request);
RewriteAnswer answer_rewrite(ObjectReader& request);

}  // namespace regbudget::tool
