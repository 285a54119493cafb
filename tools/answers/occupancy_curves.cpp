#include "answers/occupancy_curves.hpp"

#include <algorithm>

namespace regbudget::tool {
namespace {

void extend(std::vector<Step>& steps, std::uint32_t count, Waves waves) {
  if (steps.empty() || steps.back().waves != waves) steps.push_back({count, waves});
  steps.back().last = count;
}

Waves own_limit(const Occupancy& result, Resource resource) {
  if (resource == Resource::vgprs) return result.by_vgprs;
  return resource == Resource::sgprs ? result.by_sgprs : result.by_workgroup.max;
}

Usage with_count(const Target& target, Usage usage, Resource resource, std::uint32_t count) {
  if (resource == Resource::vgprs) return with_total_vgprs(target, usage, TotalVgprs{count});
  if (resource == Resource::sgprs) usage.sgprs = Sgprs{count};
  if (resource == Resource::lds) usage.lds = Bytes{count};
  if (resource == Resource::workgroup) {
    const bool one_size = usage.workgroup.min == usage.workgroup.max;
    usage.workgroup = {one_size ? Threads{count} : usage.workgroup.min, Threads{count}};
  }
  return usage;
}

}  // namespace

OccupancyCurves curves_of(const OccupancyAnswer& now) {
  const Target& target = now.target;
  const auto staircase = [&]<class Kind>(Resource resource, Count<Kind> used, Count<Kind> most, Figure next) {
    Staircase stairs{used.value(), next, {}, {}};
    for (std::uint32_t count = 1; count <= most.value(); ++count) {
      const Occupancy there = occupancy(target, with_count(target, now.usage, resource, count));
      extend(stairs.result, count, there.waves.max);
      extend(stairs.alone, count, std::min(own_limit(there, resource), target.max_waves()));
    }
    return stairs;
  };
  const NextStep next = now.next.value_or({});
  return {
      {staircase(Resource::vgprs, now.occupancy.total_vgprs, target.addressable_vgprs(), figure_of(next.total_vgprs)),
       staircase(Resource::sgprs, now.usage.sgprs, target.gpu().allocatable_sgprs, figure_of(next.sgprs)),
       staircase(Resource::lds, now.usage.lds, target.gpu().addressable_lds, figure_of(next.lds)),
       staircase(Resource::workgroup, now.usage.workgroup.max, any_workgroup.max, {})},
      target.gpu().agpr_file == AgprFile::shared ? wave_share(target, now.usage) : Maybe<WaveShare>{}};
}

}  // namespace regbudget::tool
