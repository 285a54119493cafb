// The questions that need no file: targets, limits, occupancy and budget.
#pragma once

#include <regbudget/what_if.hpp>
#include <string>
#include <vector>

#include "answers/target_choice.hpp"

namespace regbudget::tool {

struct TargetRow {
  Target target;
  std::vector<Card> cards{};
  // The names of those that `find_target` knows.
  std::vector<std::string_view> products{};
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
  LaunchRequest launch;
};

WhatIf answer(const OccupancyRequest& request);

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
  AdviceList advice;
  // No attribute chose the split between the banks.
  bool default_split;
  std::vector<std::string> ignored{};
};

BudgetAnswer answer(const BudgetRequest& request);

}  // namespace regbudget::tool
