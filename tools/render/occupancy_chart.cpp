#include "render/svg.hpp"
#include "render/what_if.hpp"

namespace regbudget::tool {
namespace {

std::vector<Point> corners(const Plot& plot, const std::vector<Step>& steps) {
  std::vector<Point> points;
  std::uint32_t from = 0;
  for (const Step& step : steps) {
    points.insert(points.end(), {plot.at(from, step.waves.value()), plot.at(step.last, step.waves.value())});
    from = step.last;
  }
  return points;
}

void draw_staircase(Svg& svg, const Box& area, const OccupancyAnswer& answer, const Staircase& stairs) {
  const Plot plot{
      svg, area, {static_cast<double>(stairs.result.back().last), answer.target.max_waves().value() * 1.16}};
  plot.x_ticks(7);
  plot.y_ticks(6);
  svg.line(corners(plot, stairs.alone), "step");
  svg.line(corners(plot, stairs.result), "blue");
  if (stairs.next) {
    const Waves waves = answer.next->waves;
    plot.label(plot.at(*stairs.next, waves.value()), fmt::format("next: {} at {}", waves, *stairs.next), "green", 13);
  }
  plot.label(plot.at(stairs.now, answer.occupancy.waves.max.value()), fmt::format("now: {}", stairs.now), "orange", 5);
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

}  // namespace

std::string occupancy_chart(const OccupancyAnswer& answer, const OccupancyCurves& curves) {
  const bool one_size = answer.usage.workgroup.min == answer.usage.workgroup.max;
  const std::array titles{"Waves by VGPRs, AGPRs included", "Waves by SGPRs", "Waves by bytes of LDS",
                          one_size ? "Waves by workgroup size" : "Waves by the largest workgroup size"};
  Svg svg;
  const std::string title = fmt::format("{} per SIMD on {}, limited by {}", counted(answer.occupancy.waves.max, "wave"),
                                        target_words(answer.target), limiter_words(answer.limited_by));
  svg.text({24, 30}, title, "title");
  svg.text({24, 49}, "Each panel changes one thing. Solid: the result. Dotted: that limit alone.", "faint");
  for (std::size_t i = 0; i < titles.size(); ++i) {
    const Box area{i % 2 == 0 ? 48.0 : 482.0, i < 2 ? 88.0 : 292.0, 368, 146};
    svg.text({area.x - 24, area.y - 10}, titles[i], "bold");
    draw_staircase(svg, area, answer, curves.staircases[i]);
  }
  if (!curves.share) return svg.finish(title, 474);
  draw_shared_file(svg, 490, *curves.share);
  return svg.finish(title, 564);
}

}  // namespace regbudget::tool
