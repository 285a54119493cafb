#include "answers/listings/spills.hpp"

#include <numeric>

namespace regbudget::tool {
namespace {

FunctionSpills function_spills(const Analysis& analysis) {
  FunctionSpills function{
      function_heading(analysis, demand(analysis.target, analysis.budget, analysis.liveness, analysis.instructions()))};
  std::map<std::uint32_t, std::size_t> groups;
  std::map<std::pair<std::size_t, std::string>, std::size_t> sites;
  for (const InstructionId id : analysis.instructions()) {
    const ListedInstruction& listed = analysis.legend.instructions[id.index];
    if (!listed.spill) continue;
    const NamedPlace& place = function.spills.emplace_back(Spill{*listed.spill, named_place(analysis, id)}).place;
    const Maybe<BlockId> header = place_of(analysis.liveness, id).loop_header;
    const auto [group_entry, is_new_group] = groups.try_emplace(header ? header->index : none, function.groups.size());
    if (is_new_group) function.groups.push_back({header ? named_loop(analysis, *header) : Maybe<NamedLoop>{}});
    SpillGroup& group = function.groups[group_entry->second];
    // Without source lines, a block is the next best place.
    const auto [site_entry, is_new_site] = sites.try_emplace(
        {group_entry->second, place.source.empty() ? std::to_string(place.block) : place.source}, group.sites.size());
    if (is_new_site) group.sites.push_back({place, inlined_lines(analysis, listed.position)});
    SpillSite& site = group.sites[site_entry->second];
    site.first.is_near = site.first.is_near && place.is_near;
    for (SpillCounts* counts : {&function.counts, &group.counts, &site.counts})
      ++(*counts)[static_cast<std::size_t>(*listed.spill)];
  }
  for (SpillGroup& group : function.groups)
    std::ranges::stable_sort(group.sites, std::greater{}, [](const SpillSite& site) { return weight_of(site.counts); });
  std::ranges::stable_sort(function.groups, std::greater{}, [](const SpillGroup& group) {
    return std::pair{group.loop ? group.loop->depth : 0, weight_of(group.counts)};
  });
  return function;
}

// Lower is worse: accesses to memory in loops, then all of those, then the rest.
auto by_spills(const FunctionSpills& function) {
  std::int64_t in_loops = 0;
  for (const SpillGroup& group : function.groups) in_loops += group.loop ? weight_of(group.counts).first : 0;
  const auto [memory, all] = weight_of(function.counts);
  return std::array{-in_loops, -std::int64_t{memory}, -std::int64_t{all}};
}

}  // namespace

std::pair<std::uint32_t, std::uint32_t> weight_of(const SpillCounts& counts) {
  const auto* const in_registers = counts.begin() + static_cast<std::ptrdiff_t>(SpillKind::lane_write);
  const auto* const for_caller = counts.begin() + static_cast<std::ptrdiff_t>(SpillKind::save);
  return {std::reduce(counts.begin(), in_registers), std::reduce(counts.begin(), for_caller)};
}

const Callee* worst_callee(const Calls& calls) {
  const auto cost = [](const Callee& callee) {
    return std::pair{weight_of(callee.spills.in_loops), weight_of(callee.spills.outside_loops)};
  };
  const auto worst = std::ranges::max_element(calls.reached, {}, cost);
  return worst == calls.reached.end() || cost(*worst) == cost({}) ? nullptr : &*worst;
}

SpillsAnswer answer(const SpillsRequest& request) {
  SpillsAnswer all{{}, request.input.brief};
  for (const Input& input : request.paths) {
    ListingRequest one = request.input;
    one.path = input.path;
    one.worst_by = KernelOrder::spills;
    try {
      const ListingInput listings{one};
      if (listings.is_mir())
        refuse("{}: MIR has no spills yet; give the assembly or the binary", display_name(input.path));
      auto found = listings.report_each<FunctionSpills>(function_spills);
      for (FunctionSpills& function : found.functions) {
        if (request.paths.size() > 1 && function.heading.origin.empty())
          function.heading.origin = display_name(input.path);
        all.functions.push_back(std::move(function));
      }
      all.total += found.total;
      std::ranges::move(found.notes, std::back_inserter(all.notes));
      std::ranges::move(found.errors, std::back_inserter(all.errors));
    } catch (const BadInput& error) {
      // One bad file does not hide the others.
      if (request.paths.size() == 1) throw;
      all.errors.emplace_back(error.what());
    }
  }
  if (request.input.brief) all.keep_worst(by_spills);
  return all;
}

}  // namespace regbudget::tool
