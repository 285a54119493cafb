// How few vector registers can each function have, and what is its MIR with them?
#pragma once

#include <regbudget/analysis/expected.hpp>

#include "answers/listings/mir_input.hpp"
#include "formats/mir/obstacles.hpp"

namespace regbudget::tool {

struct AssignRequest {
  ListingRequest input;
  // The search stops at these, and a function that misses them does not fit.
  Maybe<Waves> waves;
  bool with_rewrite = false;
};

struct AssignedFunction {
  std::string name;
  Target target;
  Expected expected;
  // With our vector registers, and the SGPRs that are expected from llc.
  Usage usage{};
  TotalVgprs total_vgprs{};
  TotalVgprs least{};
  Waves waves{};
  bool fits = false;
  bool written = false;
  // Why an output has the function as it was.
  Maybe<mir::Obstacle> obstacle{};
};

using AssignAnswer = MirReports<AssignedFunction>;

AssignAnswer answer(const AssignRequest& request);

}  // namespace regbudget::tool
