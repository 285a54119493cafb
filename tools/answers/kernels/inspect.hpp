// What do the kernels in these files use, and what do they get?
#pragma once

#include "answers/kernels/kernel_survey.hpp"

namespace regbudget::tool {

// More kernels than this get a summary and the worst few.
inline constexpr std::size_t listed_whole = 100;
inline constexpr std::size_t worst_few = 20;

enum class KernelOrder : std::uint8_t { waves, registers, spills, next, time };

KernelOrder parse_kernel_order(std::string_view text);

std::vector<KernelRow> first_in_order(std::vector<KernelRow> rows, KernelOrder order, std::size_t count);

struct InspectRequest {
  KernelRequest input;
  // By default by time for a profiler's kernels, and otherwise in the file's order, or by waves where only some are
  // listed.
  Maybe<KernelOrder> order;
  MaybeNumber top;
  // List only the worst few of a long list.
  bool brief = false;
  // Which kernels get the figures that only code shows, as a baseline needs them. A binary's cost a disassembler.
  bool reads_assembly = false;
  bool reads_binaries = false;
};

// How many of one target's kernels each thing holds for.
struct TargetSummary {
  std::string target;
  std::size_t kernels = 0;
  std::size_t all_slots = 0;
  std::size_t few_waves = 0;
  std::size_t spill = 0;
  std::size_t scratch = 0;
  std::size_t near_a_wave = 0;
};

struct InspectAnswer {
  // Its rows are those to list.
  KernelSurvey survey;
  // If some are left out: how many there are in all, and what they are like.
  std::size_t total = 0;
  std::vector<TargetSummary> summary;
};

InspectAnswer answer(const InspectRequest& request);

}  // namespace regbudget::tool
