// Which values make the peak of register pressure?
#pragma once

#include "answers/listings.hpp"
#include "answers/reported.hpp"

namespace regbudget::tool {

struct PeakRequest {
  ListingRequest input;
  // Empty for what limits occupancy.
  std::vector<PeakKind> kinds;
  // Only in this block, and these lines of the file.
  Figure block;
  Maybe<Request<std::uint32_t>> lines;
  bool all_places = false;
  bool with_values = false;
};

struct PeakFinding {
  ReportedPeak peak;
  // How many instructions reach it, and if asked for, which.
  std::size_t place_count = 0;
  Maybe<std::vector<ReportedPlace>> places;
};

struct FunctionPeaks {
  FunctionHeading heading;
  std::vector<PeakFinding> findings;
};

struct PeakAnswer {
  std::vector<FunctionPeaks> functions;
  std::vector<std::string> notes;
};

PeakKind parse_peak_kind(std::string_view text);
PeakAnswer answer(const PeakRequest& request);

}  // namespace regbudget::tool
