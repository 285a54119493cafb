// Which values make the peak of register pressure?
#pragma once

#include "answers/listings/listing_input.hpp"

namespace regbudget::tool {

struct PeakRequest {
  ListingRequest input;
  // Empty for what limits occupancy.
  std::vector<PeakKind> kinds;
  // Only in this block, and these lines of the file.
  MaybeNumber block;
  Maybe<Request<std::uint32_t>> lines;
  // Only in the code of this line of the source, and of the calls inlined into it.
  Maybe<SourceLine> source_line;
  bool all_places = false;
  bool with_values = false;
};

struct PeakFinding {
  NamedPeak peak;
  // How many instructions reach it, and if asked for, which.
  std::size_t place_count = 0;
  Maybe<std::vector<NamedPlace>> places;
  RoleSplit split;
  // The role whose usual remedy is given.
  Maybe<Role> to_reduce{};
};

struct FunctionPeaks {
  FunctionHeading heading;
  std::vector<PeakFinding> findings;
  // What the first finding holds across the hot loop without using it there.
  Maybe<NamedLoop> hot_loop{};
  std::vector<ValueGroup> idle{};
};

using PeakAnswer = FunctionReports<FunctionPeaks>;

PeakKind parse_peak_kind(std::string_view text);
// LINE of the listing, or FILE:LINE of the source.
void parse_place(std::string_view text, PeakRequest& request);
PeakAnswer answer(const PeakRequest& request);

}  // namespace regbudget::tool
