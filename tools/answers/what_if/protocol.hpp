// The requests of the JSON protocol. render/what_if/json.cpp writes the answers.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <regbudget/analysis/spill_placement.hpp>
#include <regbudget/analysis/wave_profile.hpp>
#include <regbudget/directives.hpp>
#include <variant>

#include "answers/what_if/allocation_ops.hpp"
#include "answers/what_if/function_ops.hpp"
#include "answers/what_if/what_if.hpp"

namespace regbudget::tool {

struct CompareAnswer {
  // LLVM's relation, and the sign of the difference in rank.
  bool less;
  int order;
};

struct FitAnswer {
  Excess excess;
  Forecast forecast;
};

struct TargetAnswer {
  Target target;
  Maybe<Card> card;
};

struct AlignmentAnswer {
  std::uint32_t alignment;
};

using QueryAnswer = std::variant<TargetAnswer, Limits, WhatIf, BudgetAnswer, CompareAnswer, FitAnswer, Nops,
                                 ProfiledFrequencies, SpillPlacement, LivenessAnswer, DemandAnswer, AssignmentAnswer,
                                 FaultAnswer, RewriteAnswer, ScheduleAnswer, OptimizeAnswer, AllocateAnswer,
                                 CodeFaultAnswer, AlignmentAnswer, DescriptorFields, Allocation, Directives>;

class ObjectReader;

// The keys for the GPU and its mode, each of which may be missing.
TargetChoice read_target_choice(ObjectReader& request);

struct Allowance {
  Target target;
  Budget budget;
};

// The keys for the GPU, and `attributes` or `waves`.
Allowance read_allowance(ObjectReader& request);

// The answer to one request of `regbudget query`.
QueryAnswer answer_query(const nlohmann::json& request);

}  // namespace regbudget::tool
