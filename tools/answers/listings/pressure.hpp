// How does the register pressure run along each function?
#pragma once

#include "answers/listings/listing_input.hpp"
#include "answers/listings/source_pressure.hpp"

namespace regbudget::tool {

struct PressureRequest {
  ListingRequest input;
  // Keep the text of every instruction.
  bool with_text = false;
  bool with_source = false;
};

struct BlockPressure {
  std::uint32_t number;
  std::uint32_t loop_depth;
  // Indices into the function's list of them.
  Region instructions;
  Demand demand;
};

struct InstructionPressure {
  std::uint32_t block;
  std::uint32_t line;
  // The live registers, by `PeakKind`.
  std::array<std::uint32_t, 5> counts;

  [[nodiscard]] std::uint32_t operator[](PeakKind kind) const { return counts[static_cast<std::size_t>(kind)]; }
};

struct FunctionPressure {
  FunctionHeading heading;
  // The peak of the kind that limits occupancy.
  NamedPeak top;
  // Each footprint that is the most for some count of waves.
  std::vector<std::pair<TotalVgprs, Waves>> steps{};
  std::vector<BlockPressure> blocks{};
  std::vector<InstructionPressure> instructions{};
  // For each instruction, if asked for.
  std::vector<std::string> texts{};
  Maybe<std::vector<LinePressure>> source_lines{};
  // Where the peak is in `instructions`.
  std::uint32_t top_index = 0;
};

using PressureAnswer = FunctionReports<FunctionPressure>;

inline constexpr std::array peak_kinds{PeakKind::sgpr, PeakKind::vgpr, PeakKind::agpr, PeakKind::avgpr,
                                       PeakKind::total_vgpr};

PressureAnswer answer(const PressureRequest& request);

}  // namespace regbudget::tool
