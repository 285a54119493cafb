// Candidates that lower the pressure only together, because each would extend the same dead inputs.
//
// Idea: divide each input's registers among the candidates that need it, in proportion to what each frees. Drop a
// candidate whose share is as large as what it frees, which raises the shares of the others.
// Invariant: once none is dropped, those that are left free more registers than all their inputs take.
// Cost: a bounded number of passes over the values' inputs, and one sort.
#pragma once

#include <algorithm>
#include <map>
#include <regbudget/analysis/detail/planner/candidates.hpp>
#include <tuple>
#include <vector>

namespace regbudget::detail {

// What a candidate does at one instruction: the registers that it frees, and the inputs that take their place.
struct GroupMember {
  TrialValue value;
  double cost = 0;
  u32 freed = 0;
  std::vector<TrialParts> inputs{};
};

// Removes the members whose share of the inputs is at least what they free. False if there was none.
inline bool drop_unprofitable(std::vector<GroupMember>& members) {
  std::map<TrialValue, double> freed_by;
  for (const GroupMember& member : members) {
    for (const TrialParts& input : member.inputs) freed_by[input.value] += member.freed;
  }
  const auto is_unprofitable = [&](const GroupMember& member) {
    double taken_per_freed = 0;
    for (const TrialParts& input : member.inputs)
      taken_per_freed += input.parts.register_count() / freed_by[input.value];
    return taken_per_freed >= 1;
  };
  return std::erase_if(members, is_unprofitable) != 0;
}

// The members that gain together, in the order to take them. Those with the same first input are adjacent, so that few
// inputs are extended, and the group with the cheapest member goes first. Each must free something and have an input.
inline std::vector<GroupMember> profitable_groups(std::vector<GroupMember> members) {
  constexpr u32 most_passes = 8;
  for (u32 pass = 0; pass < most_passes; ++pass) {
    if (!drop_unprofitable(members)) break;
  }
  const auto price = [](const GroupMember& member) { return member.cost / member.freed; };
  std::map<TrialValue, double> cheapest;
  for (const GroupMember& member : members) {
    double& least = cheapest.try_emplace(member.inputs.front().value, price(member)).first->second;
    least = lesser(least, price(member));
  }
  const auto key = [&](const GroupMember& member) {
    const TrialValue base = member.inputs.front().value;
    return std::tuple{cheapest.at(base), base, price(member), member.value};
  };
  std::sort(members.begin(), members.end(),
            [&](const GroupMember& a, const GroupMember& b) { return key(a) < key(b); });
  return members;
}

}  // namespace regbudget::detail
