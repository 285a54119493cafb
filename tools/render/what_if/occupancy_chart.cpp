#include <regbudget/advice/curves.hpp>

#include "render/svg.hpp"
#include "render/what_if/what_if.hpp"

namespace regbudget::tool {
namespace {

std::vector<Point> corners(const Plot& plot, const Staircase& steps) {
  std::vector<Point> points;
  std::uint32_t from = 0;
  for (const Stair& step : steps) {
    points.insert(points.end(), {plot.at(from, step.waves.value()), plot.at(step.last, step.waves.value())});
    from = step.last;
  }
  return points;
}

void draw_curve(Svg& svg, const Box& area, const Target& target, const Curve& curve) {
  const Plot plot{svg, area, {static_cast<double>(curve.resident.last()), target.max_waves().value() * 1.16}};
  plot.x_ticks(7);
  plot.y_ticks(6);
  svg.line(corners(plot, curve.printed), "step");
  svg.line(corners(plot, curve.resident), "blue");
  if (const Maybe<Stair>& next = curve.next) {
    plot.label(plot.at(next->last, next->waves.value()), fmt::format("next: {} at {}", next->waves, next->last),
               "green", 13);
  }
  plot.label(plot.at(curve.now.last, curve.now.waves.value()), fmt::format("now: {}", curve.now.last), "orange", 5);
}

void draw_shared_file(Svg& svg, double top, const WaveShare& share) {
  svg.text({24, top}, fmt::format("One wave's share of the register file: {} registers", share.size), "bold");
  std::vector<std::pair<std::string, std::string_view>> legend;
  double x = 24;
  const auto part = [&](auto count, std::string_view words, std::string_view style) {
    const double width = (Svg::width - 48) * count.value() / share.size.value();
    svg.box({x, top + 10, width, 24}, style);
    x += width;
    legend.emplace_back(fmt::format("{} {}", count, words), style);
  };
  part(share.vgprs, "ArchVGPRs", "blue");
  part(share.padding, "padding to accum_offset", "pink");
  part(share.agprs, "AGPRs", "orange");
  part(share.unused, "unused", "shade");
  svg.legend({24, top + 54}, legend);
}

std::string launch_failure_chart(const WhatIf& answer) {
  Svg svg;
  const std::string title = "No waves on " + target_words(answer.target);
  svg.text({24, 30}, title, "title");
  double y = 30;
  for (const Advice& advice : answer.advice()) svg.text({24, y += 22}, advice_words(answer.target, advice), "");
  return svg.finish(title, y + 20);
}

}  // namespace

std::string occupancy_chart(const WhatIf& answer) {
  if (!answer.can_launch) return launch_failure_chart(answer);
  const std::array<Curve, 4> lines = curves(answer);
  const Usage& usage = answer.launch.usage;
  const bool one_size = usage.workgroup.min == usage.workgroup.max;
  const std::array titles{"Waves by VGPRs, AGPRs included", "Waves by SGPRs", "Waves by bytes of LDS",
                          one_size ? "Waves by workgroup size" : "Waves by the largest workgroup size"};
  Svg svg;
  const auto [waves, limiters] = answer.fullest_simd();
  const std::string title = fmt::format("{} per SIMD on {}, limited by {}{}", counted(waves, "wave"),
                                        target_words(answer.target), limiter_words(limiters), printed_aside(answer));
  svg.text({24, 30}, title, "title");
  svg.text(
      {24, 49},
      "Each panel changes one thing. Solid: the resident waves of the fullest SIMD. Dotted: what the compiler prints.",
      "faint");
  for (std::size_t i = 0; i < titles.size(); ++i) {
    const Box area{i % 2 == 0 ? 48.0 : 482.0, i < 2 ? 88.0 : 292.0, 368, 146};
    svg.text({area.x - 24, area.y - 10}, titles[i], "bold");
    draw_curve(svg, area, answer.target, lines[i]);
  }
  if (answer.target.gpu().agpr_file != AgprFile::shared) return svg.finish(title, 474);
  draw_shared_file(svg, 490, wave_share(answer.target, usage, waves));
  return svg.finish(title, 564);
}

}  // namespace regbudget::tool
