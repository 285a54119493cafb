#include "support/text.hpp"

#include <fmt/ranges.h>

#include "render/what_if/what_if.hpp"

namespace regbudget::tool {
namespace {

std::string resource_table(const WhatIf& answer) {
  const Usage& usage = answer.launch.usage;
  const Occupancy& now = answer.occupancy;
  std::string banks;
  if (answer.accum_offset) {
    banks =
        fmt::format("{} ArchVGPRs, then {} AGPRs from accum_offset {}", usage.vgprs, usage.agprs, *answer.accum_offset);
  } else if (usage.agprs != Agprs{}) {
    banks = fmt::format("the larger of {} ArchVGPRs and {} AGPRs", usage.vgprs, usage.agprs);
  }
  Table table{{"", ">Used", ">Headroom", ">Waves", ""}};
  table.add("VGPRs", now.total_vgprs, answer.headroom.total_vgprs, now.by_vgprs, banks);
  table.add("SGPRs", usage.sgprs, answer.headroom.sgprs, std::min(now.by_sgprs, answer.target.max_waves()),
            "with the special ones");
  table.add("LDS", usage.lds, answer.headroom.lds, range_words(now.by_workgroup),
            fmt::format("with workgroups of {}", range_words(usage.workgroup)));
  return fmt::format("{}By the compiler's count, that is an occupancy of {:.4g}%.\n", table.text("  "),
                     occupancy_percent(answer.target, now.waves.max));
}

std::string device_line(const WhatIf& answer) {
  if (!answer.device) return "";
  const DeviceFill& fill = *answer.device;
  const std::string text = fmt::format("A device of {} holds {}.", counted(*answer.launch.compute_units, "CU"),
                                       counted(fill.workgroups, "workgroup"));
  if (!fill.rounds) return text + "\n";
  return fmt::format("{} The grid takes {}, with {} in the last.\n", text, counted(*fill.rounds, "round"),
                     *fill.last_round);
}

std::string residency_lines(const WhatIf& answer) {
  const std::string_view unit = unit_word(answer.target);
  if (const auto& resident = answer.resident) {
    return fmt::format("Resident with {}: {}, {} per {}, limited by {}.\n{}",
                       counted(answer.launch.usage.workgroup.max, "thread"), counted(resident->workgroups, "workgroup"),
                       counted(resident->waves, "wave"), unit, limiter_words(resident->limited_by),
                       device_line(answer));
  }
  Table table{{">Threads", ">Workgroups", ">Waves", "Limited by"}};
  for (const auto& [size, resident] : answer.usual_sizes()) {
    table.add(size, resident.workgroups, resident.waves,
              limiter_words(resident.limited_by) + (resident.workgroups == Workgroups{} ? ": cannot launch" : ""));
  }
  return fmt::format("Resident per {} (the first line is the best case over all sizes):\n{}", unit, table.text("  "));
}

}  // namespace

std::string printed_aside(const WhatIf& answer) {
  const Waves printed = answer.occupancy.waves.max;
  return printed == answer.fullest_simd().waves ? "" : fmt::format("; the compiler prints {}", printed);
}

std::string text_report(const TargetsAnswer& answer, Style /*style*/) {
  Table table{{"GPU", ">Wave size", ">Waves", ">VGPR file", ">Granule", "AGPRs", ">SGPRs", ">LDS", "Cards"}};
  for (const TargetRow& row : answer.rows) {
    const Target& target = row.target;
    std::vector<std::string> names;
    for (const Card& card : row.cards) {
      std::string name{card.name};
      std::ranges::replace(name, ' ', '-');
      if (!contains(name, "/")) names.push_back(std::move(name));
    }
    table.add(target.name(), target.wave_size(), target.max_waves(), target.vgpr_file(), target.vgpr_granule(),
              name(target.gpu().agpr_file), target.addressable_sgprs(), target.lds_bytes(),
              fmt::format("{}", fmt::join(names, " ")));
  }
  return table.text();
}

std::string text_report(const LimitsAnswer& answer, Style style) {
  const Target& target = answer.target;
  Table registers{{">Waves", ">VGPRs", ">SGPRs"}};
  for (const auto& [waves, most] : answer.by_waves) registers.add(waves, most.total_vgprs, most.sgprs);
  std::string text = style.headline("The most registers for each count of waves per SIMD on " + target_words(target)) +
                     "\n" + registers.text("  ") + "The special SGPRs must fit in these too.\n";
  if (target.gpu().agpr_file == AgprFile::shared)
    text += "AGPRs count as VGPRs here, after the ArchVGPRs are rounded up to 4.\n";
  if (target.gpu().agpr_file == AgprFile::separate) text += "AGPRs have a file of their own, with the same limits.\n";
  if (answer.by_waves.size() == 1) return text;
  Table lds{{">Workgroups", ">LDS bytes"}};
  for (const auto& [groups, bytes] : answer.by_workgroups) lds.add(groups, bytes);
  return text + "\n" +
         style.headline(fmt::format("The most LDS for each count of workgroups per {}", unit_word(target))) + "\n" +
         lds.text("  ");
}

std::string text_report(const WhatIf& answer, Style style) {
  const Target& target = answer.target;
  const AdviceList list = answer.advice();
  if (!answer.can_launch)
    return style.headline("No waves on " + target_words(target)) + "\n" + advice_lines(target, list, style);
  // What explains the resident waves reads best after them.
  const auto* const on_residency = std::ranges::find_if(list, [](const Advice& advice) {
    using enum AdviceCode;
    return (advice.code >= better_workgroup && advice.code <= whole_workgroups) ||
           (advice.code >= hardware_has_less && advice.code <= grid_unanswered);
  });
  const auto [waves, limiters] = answer.fullest_simd();
  return fmt::format(
      "{}{}\n{}.\n{}\n{}\n{}{}",
      style.headline(
          fmt::format("{} per SIMD, of {}, on {}", counted(waves, "wave"), target.max_waves(), target_words(target))),
      printed_aside(answer),
      limiters.contains(Resource::slots) ? "Every wave slot is filled" : "Limited by " + limiter_words(limiters),
      advice_lines(target, {list.begin(), on_residency}, style), resource_table(answer), residency_lines(answer),
      advice_lines(target, {on_residency, list.end()}, style));
}

std::string text_report(const BudgetAnswer& answer, Style style) {
  const Target& target = answer.target;
  const Budget& allowed = answer.budget;
  std::string text = style.headline(fmt::format("{} VGPRs and {} SGPRs on {}", allowed.total_vgprs, allowed.sgprs,
                                                target_words(target))) +
                     "\n" + advice_lines(target, answer.advice, style);
  if (target.gpu().agpr_file == AgprFile::shared) {
    text +=
        fmt::format("The VGPRs split into {} ArchVGPRs and {} AGPRs{}.\n", allowed.vgprs, allowed.agprs,
                    answer.default_split ? " (clang sets amdgpu-agpr-alloc to 0 for a kernel that needs none)" : "");
  } else if (target.gpu().agpr_file == AgprFile::separate) {
    text += fmt::format("There are {} AGPRs too, in a file of their own.\n", allowed.agprs);
  }
  return text + fmt::format("The special SGPRs come on top.\nThe compiler aims for {} waves per SIMD.\n",
                            range_words(allowed.waves_per_eu));
}

}  // namespace regbudget::tool
