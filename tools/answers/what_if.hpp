// The questions that need no file: targets, limits, occupancy and budget.
#pragma once

#include <string>
#include <vector>

#include "answers/target_choice.hpp"

namespace regbudget::tool {

struct TargetRow {
  Target target;
  std::vector<Card> cards;
};

struct TargetsAnswer {
  std::vector<TargetRow> rows;
};

// Every GPU that has the chosen mode.
TargetsAnswer answer_targets(const TargetChoice& choice);

struct LimitsRequest {
  TargetChoice gpu;
  // Only this count.
  Maybe<Waves> waves;
};

struct LimitsAnswer {
  Target target;
  std::vector<std::pair<Waves, Limits>> by_waves{};
  std::vector<std::pair<Workgroups, Bytes>> by_workgroups{};
};

LimitsAnswer answer(const LimitsRequest& request);

struct OccupancyRequest {
  TargetChoice gpu;
  // Its `workgroup` is not read.
  Usage usage;
  // In place of the counts of the two banks.
  Maybe<TotalVgprs> total_vgprs;
  Maybe<Range<Threads>> workgroup;
  Maybe<Request<Waves>> waves_per_eu;
  Maybe<Workgroups> grid;
  // In place of the card's.
  Maybe<ComputeUnits> compute_units;
};

struct OccupancyAnswer {
  Target target;
  Usage usage;
  Occupancy occupancy;
  ResourceSet limited_by;
  Maybe<NextStep> next;
  Headroom headroom;
  bool can_launch;
  std::vector<Advice> advice;
  // On a shared file with AGPRs in use.
  Maybe<Vgprs> accum_offset{};
  Maybe<bool> meets_waves_per_eu{};
  // With a launch size.
  Maybe<Residency> resident{};
  Maybe<NextStep> next_workgroup{};
  // With the CUs too.
  Maybe<ComputeUnits> compute_units{};
  Maybe<DeviceFill> device{};
  // Without one, the usual sizes.
  std::vector<std::pair<Threads, Residency>> launches{};
};

// Refuses what makes no sense on `target`.
Launch launch_of(const Target& target, const OccupancyRequest& request);
OccupancyAnswer answer(const Target& target, const Launch& launch);
OccupancyAnswer answer(const OccupancyRequest& request);

struct BudgetRequest {
  TargetChoice gpu;
  Attributes attributes;
  // Their names as a request spelled them, among them any that no rule reads.
  std::vector<std::string> spellings;
};

struct BudgetAnswer {
  Target target;
  Budget budget;
  Maybe<Budget> next_launch_bound;
  std::vector<Advice> advice;
  // No attribute chose the split between the banks.
  bool default_split;
  std::vector<std::string> ignored{};
};

BudgetAnswer answer(const BudgetRequest& request);

inline std::vector<Advice> stored(const AdviceList& list) { return {list.begin(), list.end()}; }

}  // namespace regbudget::tool
