// Where does finished code spill?
#pragma once

#include "answers/listings/listing_input.hpp"
#include "answers/listings/source_pressure.hpp"

namespace regbudget::tool {

struct SpillsRequest {
  std::vector<Input> paths;
  // Its own path is not used.
  ListingRequest input;
};

struct Spill {
  SpillKind kind;
  NamedPlace place;
};

// The spills at one line of the source.
struct SpillSite {
  NamedPlace first;
  std::vector<SourceLine> lines;
  SpillCounts counts{};
};

// The spills in one loop but outside its inner ones, or those outside all loops.
struct SpillGroup {
  Maybe<NamedLoop> loop;
  SpillCounts counts{};
  // The one with the most first.
  std::vector<SpillSite> sites{};
};

struct FunctionSpills {
  FunctionHeading heading;
  std::vector<Spill> spills{};
  // The innermost loop first.
  std::vector<SpillGroup> groups{};
  SpillCounts counts{};
};

struct SpillsAnswer : FunctionReports<FunctionSpills> {
  // Only the first few sites of a group are wanted.
  bool is_brief = false;
};

SpillsAnswer answer(const SpillsRequest& request);

// The accesses to memory among `counts`, and all of them but saves and restores.
std::pair<std::uint32_t, std::uint32_t> weight_of(const SpillCounts& counts);
// The callee whose spills cost the most, or null if none has any.
const Callee* worst_callee(const Calls& calls);

}  // namespace regbudget::tool
