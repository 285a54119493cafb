// One function with its liveness, target and budget, whatever it was read from.
#pragma once

#include <regbudget/analysis/expected.hpp>

#include "answers/listings/calls.hpp"
#include "answers/target_choice.hpp"
#include "formats/source_files.hpp"
#include "model/listing.hpp"

namespace regbudget::tool {

// What the metadata says of a finished kernel.
struct Allocated {
  FinishedKernel kernel;
  TotalVgprs total_vgprs;
  MaybeNumber agprs;
  MaybeNumber sgprs;
  Waves waves;
  MaybeNumber vgpr_spills;
  MaybeNumber sgpr_spills{};
  MaybeNumber scratch{};
  MaybeNumber dynamic_stack{};
  bool lacks_lds = false;
};

struct Analysis {
  Legend legend;
  Liveness liveness;
  Target target;
  Budget budget;
  const SourceFiles* sources = nullptr;
  Maybe<Allocated> allocated{};
  // The file that it is in, if that is not the one that the user named; and its Triton configuration.
  std::string origin{};
  // The file gives no attributes for the function.
  bool budget_assumed = false;
  Calls calls{};
  // It is in the report only because a function that was asked for calls it.
  bool is_only_callee = false;
  // What the user says of the launch of a function in MIR.
  Maybe<Range<Threads>> workgroup{};
  Maybe<Bytes> dynamic_lds{};

  [[nodiscard]] Region instructions() const { return liveness.function().instructions(); }
  // The pieces of each block of the listing, joined: the one deepest in loops, and all their instructions.
  [[nodiscard]] std::vector<std::pair<BlockId, Region>> listed_blocks() const;
  // `usage` with the launch that the request gives.
  [[nodiscard]] Usage as_launched(Usage usage) const;
  // For MIR, as it is or with a plan applied, under some budget.
  [[nodiscard]] Expected expected_of(const Liveness& code, const Budget& allowed) const;
};

// The file's target, with what `choice` overrides.
Target target_of(const Compilation& compilation, const std::string& function, const TargetChoice& choice);
Analysis analyze_listing(Listing listing, const TargetChoice& choice);

}  // namespace regbudget::tool
