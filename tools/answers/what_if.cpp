#include "answers/what_if.hpp"

#include <algorithm>

#include "support/bad_input.hpp"

namespace regbudget::tool {

TargetsAnswer answer_targets(const TargetChoice& choice) {
  TargetsAnswer result;
  for (const Gpu& gpu : gpus) {
    const Result<Target> target = make_target(gpu, choice.mode());
    if (!target) continue;
    result.rows.push_back({*target, {}});
    for (const Card& card : cards) {
      if (card.gpu == gpu.name) result.rows.back().cards.push_back(card);
    }
    std::ranges::sort(result.rows.back().cards, {},
                      [](const Card& card) { return std::pair{!card.compute_units, card.name}; });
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

Launch launch_of(const Target& target, const OccupancyRequest& request) {
  Launch launch{request.usage, request.workgroup.has_value(), request.waves_per_eu, request.compute_units,
                request.grid};
  launch.usage.workgroup = request.workgroup.value_or(any_workgroup);
  if (request.total_vgprs) {
    if (request.usage.vgprs != Vgprs{} || request.usage.agprs != Agprs{})
      refuse("give the total of VGPRs, or the VGPRs and AGPRs, but not both");
    launch.usage = with_total_vgprs(target, launch.usage, *request.total_vgprs);
  }
  require_valid(validate(target, launch));
  return launch;
}

OccupancyAnswer answer(const Target& target, const Launch& launch) {
  const Usage& usage = launch.usage;
  OccupancyAnswer result{target,
                         usage,
                         occupancy(target, usage),
                         limited_by(target, usage),
                         next_wave(target, usage),
                         headroom(target, usage),
                         can_launch(target, launch),
                         stored(advise(target, launch))};
  if (target.gpu().agpr_file == AgprFile::shared && usage.agprs != Agprs{})
    result.accum_offset = accum_offset(usage.vgprs);
  if (launch.waves_per_eu) result.meets_waves_per_eu = meets_waves_per_eu(target, launch);
  if (launch.has_size) {
    result.resident = residency(target, usage);
    result.next_workgroup = next_workgroup(target, usage);
    result.compute_units = launch.compute_units;
    if (launch.compute_units) result.device = device_fill(target, usage, *launch.compute_units, launch.grid);
    return result;
  }
  for (const int size : {64, 128, 256, 512, 1024}) {
    Usage sized = usage;
    sized.workgroup = exactly(Threads{size});
    result.launches.emplace_back(Threads{size}, residency(target, sized));
  }
  return result;
}

OccupancyAnswer answer(const OccupancyRequest& request) {
  const Target target = request.gpu.target();
  Launch launch = launch_of(target, request);
  if (!launch.compute_units) launch.compute_units = request.gpu.compute_units();
  return answer(target, launch);
}

BudgetAnswer answer(const BudgetRequest& request) {
  const Target target = request.gpu.target();
  const Attributes& attributes = request.attributes;
  BudgetAnswer result{with_attributes(target, attributes), budget(target, attributes),
                      next_launch_bound(target, attributes), stored(advise(target, attributes)),
                      !attributes.agpr_alloc};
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
