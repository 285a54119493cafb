// What every report on a function begins with.
#pragma once

#include <regbudget/analysis/demand.hpp>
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
  // Of finished code: that of the whole function, which is what the allocation is for.
  Demand whole{};

  [[nodiscard]] Waves waves() const { return allocated ? allocated->waves : demand.waves; }
};

FunctionHeading function_heading(const Analysis& analysis, const Budget& budget, const Demand& needed);

}  // namespace regbudget::tool
