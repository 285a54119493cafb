// What the calls of a finished function lead to.
#pragma once

#include <regbudget/analysis/calls.hpp>
#include <string>
#include <vector>

#include "answers/listings/spill_tally.hpp"

namespace regbudget::tool {

// The figures of a called function's own code.
struct Callee {
  std::string name{};
  // Absent if it is in doubt.
  Maybe<TotalVgprs> live{};
  OwnSpills spills{};
};

struct Calls {
  // Those that it calls itself, whether or not their code is there.
  std::vector<std::string> names{};
  // Those whose code is there, however deep the call.
  std::vector<Callee> reached{};
  // Nothing else can be called.
  bool are_known = true;
  bool has_indirect_call = false;
  // The largest stack of a function that a pointer may reach, where a compiler says so.
  Bytes stack_behind_pointer{};
  CallCount count{};
  Maybe<Callee> set_by{};
};

}  // namespace regbudget::tool
