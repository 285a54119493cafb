#include "render/listings/listings.hpp"
#include "render/listings/words.hpp"

namespace regbudget::tool {
namespace {

std::string assigned_lines(const AssignedFunction& function, Style style) {
  const Usage& usage = function.usage;
  const std::string banks = usage.agprs == Agprs{} ? ""
                                                   : fmt::format(" ({} and {})", counted(usage.vgprs, "ArchVGPR"),
                                                                 counted(usage.agprs, "AGPR"));
  const std::string waves = function.fits ? fmt::format(", for {} per SIMD", counted(function.waves, "wave")) : "";
  std::string text = fmt::format(
      "{} on {}\nIt takes {}{}{}. The lower bound is {}.\nLLVM's allocator is expected to take about {}, for {}.\n",
      style.headline(shortened(demangled(function.name), 160)), target_words(function.target),
      counted(function.total_vgprs, "VGPR"), banks, waves, function.least, function.expected.total_vgprs,
      counted(function.expected.waves, "wave"));
  if (const auto& why = function.obstacle)
    return text + style.alert(fmt::format("Line {}: {}", why->line, printable(obstacle_words(*why)))) + "\n";
  return text + (function.written ? "It is checked and written.\n" : "It is checked, and --output would write it.\n");
}

}  // namespace

std::string obstacle_words(const mir::Obstacle& obstacle) {
  return fmt::format("It is left as it is, because {}.", obstacle.reason);
}

std::string text_report(const AssignAnswer& answer, Style style) {
  return joined_reports(answer.functions,
                        [&](const AssignedFunction& function) { return assigned_lines(function, style); });
}

}  // namespace regbudget::tool
