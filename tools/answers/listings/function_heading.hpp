// What every report on a function begins with.
#pragma once

#include <regbudget/analysis/expected.hpp>
#include <string>
#include <vector>

#include "answers/listings/analysis.hpp"

namespace regbudget::tool {

struct FunctionHeading {
  std::string name;
  Target target;
  Budget budget;
  Demand demand;
  std::vector<Advice> advice;
  Stage stage = Stage::mir;
  Maybe<Allocated> allocated{};
  std::string origin{};
  std::vector<Doubt> doubts{};
  bool has_source = false;
  bool is_unscheduled = false;
  // That of the whole function, which is what the allocation is for. A plan has none.
  Demand whole{};
  // Of MIR as it is, and so not of a plan. It is unknown before the scheduler.
  Maybe<Expected> expected{};
  Calls calls{};
  // It is called and not launched, so `allocated` is what its code and that of its callees take.
  bool is_called = false;
  // Otherwise the outcome in `demand` is only the least that happened.
  bool knows_outcome = true;
  // The sizes that its steps are for, if they are only those that it allows.
  Maybe<Range<Threads>> assumed_sizes{};

  // Its first advice then says why.
  [[nodiscard]] bool is_broken() const {
    return !advice.empty() && advice.front().code == AdviceCode::beyond_allocation;
  }

  [[nodiscard]] Waves waves() const {
    if (expected) return expected->waves;
    return allocated ? allocated->waves : demand.waves;
  }
};

// `needed` is the demand of the function, or of the part that was asked about.
FunctionHeading function_heading(const Analysis& analysis, const Demand& needed);
// For MIR whose demand against `aimed` is `after` once a plan is applied.
FunctionHeading plan_heading(const Analysis& analysis, const Budget& aimed, Demand after);

}  // namespace regbudget::tool
