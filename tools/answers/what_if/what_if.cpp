#include "answers/what_if/what_if.hpp"

#include <algorithm>

#include "support/bad_input.hpp"

namespace regbudget::tool {

TargetsAnswer answer_targets(const TargetChoice& choice) {
  TargetsAnswer result;
  for (const Gpu& gpu : gpus) {
    const Result<Target> target = make_target(gpu, choice.mode());
    if (!target) continue;
    TargetRow& row = result.rows.emplace_back(TargetRow{*target});
    std::ranges::copy_if(cards, std::back_inserter(row.cards), [&](const Card& card) { return card.gpu == gpu.name; });
    std::ranges::sort(row.cards, {}, [](const Card& card) { return std::pair{!card.compute_units, card.name}; });
    for (const Card& card : row.cards) {
      if (find_target(card.name)) row.products.push_back(card.name);
    }
  }
  if (result.rows.empty()) refuse("no GPU has that mode");
  return result;
}

LimitsAnswer answer(const LimitsRequest& request) {
  LimitsAnswer result{request.gpu.target()};
  const Target& target = result.target;
  if (request.waves) require_valid(validate(target, *request.waves));
  for (const Waves waves : each(request.waves ? exactly(*request.waves) : Range{Waves{1}, target.max_waves()}))
    result.by_waves.emplace_back(waves, limits(target, waves));
  for (const Workgroups groups : each(Range{Workgroups{1}, target.barriers()}))
    result.by_workgroups.emplace_back(groups, max_lds(target, groups));
  return result;
}

WhatIf answer(const OccupancyRequest& request) {
  const Target target = request.gpu.target();
  const Result<Launch> launch = make_launch(target, request.launch, find_card(request.gpu.id));
  if (!launch) require_valid(launch.error());
  return what_if(target, *launch);
}

BudgetAnswer answer(const BudgetRequest& request) {
  const Target target = request.gpu.target();
  const Attributes& attributes = request.attributes;
  BudgetAnswer result{with_attributes(target, attributes), budget(target, attributes),
                      next_launch_bound(target, attributes), advise(target, attributes), !attributes.agpr_alloc};
  // A name that no rule reads shows up here too, since it may be a typo.
  for (const std::string& spelling : request.spellings) {
    const Maybe<Attribute> attribute = find_attribute(spelling);
    if (!attribute || result.budget.notes.ignored(*attribute)) result.ignored.push_back(spelling);
  }
  for (const Note& note : result.budget.notes) {
    if (note.ignored && request.spellings.empty()) result.ignored.emplace_back(name(note.attribute));
  }
  return result;
}

}  // namespace regbudget::tool
