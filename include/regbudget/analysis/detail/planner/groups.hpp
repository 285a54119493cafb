// Values that are worth moving only together, because they share inputs that have died.
//
// Idea: share out each input's registers among the values that need it, by what each frees. A value whose share is as
// large as what it frees leaves, which raises the shares of the others.
// Invariant: once no value leaves, those that are left free more registers than all their inputs take.
// Cost: a bounded number of passes over the values' inputs, and one sort.
#pragma once

#include <algorithm>
#include <map>
#include <regbudget/analysis/detail/planner/options.hpp>
#include <tuple>
#include <vector>

namespace regbudget::detail {

// What an option does at one step: the registers that it frees, and the inputs that take their place.
struct Member {
  TrialValue value;
  double cost = 0;
  u32 freed = 0;
  std::vector<TrialParts> inputs{};
};

// Removes the members that do not pay for their share. False if there was none.
inline bool drop_unpaying(std::vector<Member>& members) {
  std::map<TrialValue, double> freed_by;
  for (const Member& member : members) {
    for (const TrialParts& input : member.inputs) freed_by[input.value] += member.freed;
  }
  const auto is_unpaying = [&](const Member& member) {
    double taken_per_freed = 0;
    for (const TrialParts& input : member.inputs)
      taken_per_freed += input.parts.register_count() / freed_by[input.value];
    return taken_per_freed >= 1;
  };
  return std::erase_if(members, is_unpaying) != 0;
}

// The members that pay together, in the order to take them. Those with the same first input stay together, so that few
// inputs are revived, and the group with the cheapest member goes first. Each must free something and have an input.
inline std::vector<Member> paying_groups(std::vector<Member> members) {
  constexpr u32 most_passes = 8;
  for (u32 pass = 0; pass < most_passes; ++pass) {
    if (!drop_unpaying(members)) break;
  }
  const auto price = [](const Member& member) { return member.cost / member.freed; };
  std::map<TrialValue, double> cheapest;
  for (const Member& member : members) {
    double& least = cheapest.try_emplace(member.inputs.front().value, price(member)).first->second;
    least = lesser(least, price(member));
  }
  const auto key = [&](const Member& member) {
    const TrialValue base = member.inputs.front().value;
    return std::tuple{cheapest.at(base), base, price(member), member.value};
  };
  std::sort(members.begin(), members.end(), [&](const Member& a, const Member& b) { return key(a) < key(b); });
  return members;
}

}  // namespace regbudget::detail
