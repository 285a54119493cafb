#include "render/listings/listings.hpp"
#include "render/listings/words.hpp"
#include "render/svg.hpp"

namespace regbudget::tool {
namespace {

constexpr double plot_left = 56;
constexpr double plot_width = 690;
constexpr double plot_height = 210;
constexpr double panel_height = 350;

void shade_loops(Svg& svg, const Plot& plot, const FunctionPressure& function, double top) {
  // One translucent layer for each level of nesting.
  for (std::uint32_t depth = 1; depth <= 4; ++depth) {
    Region run;
    const auto flush = [&] {
      const double x = plot.at(run.first.index, 0).x;
      if (!run.empty()) svg.box({x, top, std::max(plot.at(run.last.index, 0).x - x, 1.0), plot_height}, "shade");
    };
    for (const BlockPressure& block : function.blocks) {
      if (block.loop_depth < depth) continue;
      if (block.instructions.first != run.last) {
        flush();
        run.first = block.instructions.first;
      }
      run.last = block.instructions.last;
    }
    flush();
  }
}

// Where instructions share a pixel, their largest count is drawn, so that no peak is lost.
std::vector<Point> curve(const Plot& plot, const FunctionPressure& function, PeakKind kind) {
  const std::uint32_t size = size_of(function.instructions);
  const std::uint32_t stride = (size / static_cast<std::uint32_t>(plot_width)) + 1;
  std::vector<Point> points;
  for (std::uint32_t first = 0; first < size; first += stride) {
    const Region column{{first}, {std::min(first + stride, size)}};
    std::uint32_t most = 0;
    for (const InstructionId id : column) most = std::max(most, function.instructions[id.index][kind]);
    points.push_back(plot.at(first, most));
    points.push_back(plot.at(column.last.index, most));
  }
  return points;
}

// Budgets first; then each step of occupancy whose words have room.
void draw_levels(Svg& svg, const Plot& plot, const FunctionPressure& function, double ceiling) {
  std::vector<double> taken;
  const auto level = [&](std::uint32_t count, const std::string& words, std::string_view style, bool always) {
    const Point start = plot.at(0, count);
    double y = start.y;
    const auto crowded = [&] {
      return std::ranges::any_of(taken, [&](double other) { return std::abs(other - y) < 13; });
    };
    if (!always && (count > ceiling || crowded())) return;
    while (crowded()) y += 2;
    taken.push_back(y);
    if (count <= ceiling) svg.line({start, {plot_left + plot_width, start.y}}, style);
    svg.text({plot_left + plot_width + 6, y + 4}, count <= ceiling ? words : words + " ↑", always ? "" : "faint");
  };
  const FunctionHeading& heading = function.heading;
  if (heading.stage == Stage::mir) {
    level(heading.budget.total_vgprs.value(), fmt::format("VGPR budget {}", heading.budget.total_vgprs), "budget blue",
          true);
    level(heading.budget.sgprs.value(), fmt::format("SGPR budget {}", heading.budget.sgprs), "budget green", true);
  } else if (const auto& given = heading.allocated) {
    level(given->total_vgprs.value(), fmt::format("{} allocated", given->total_vgprs), "budget blue", true);
  }
  // The step to the next wave matters, however near it is.
  const auto next =
      std::ranges::find_if(function.steps, [&](const auto& step) { return step.second > heading.waves(); });
  for (const auto& step : function.steps) {
    level(step.first.value(), fmt::format("≤ {}: {}", step.first, counted(step.second, "wave")), "step",
          next != function.steps.end() && step == *next && step.first.value() <= ceiling);
  }
}

void draw_curves(Svg& svg, const Plot& plot, const FunctionPressure& function, double top) {
  const auto is_used = [&](PeakKind kind) {
    return std::ranges::any_of(function.instructions, [&](const InstructionPressure& here) { return here[kind] != 0; });
  };
  const bool mixed = is_used(PeakKind::agpr) || is_used(PeakKind::avgpr);
  std::vector<std::pair<std::string, std::string_view>> legend;
  constexpr std::array<std::string_view, 5> styles{"green", "grey", "orange", "pink", "blue"};
  for (const PeakKind kind : peak_kinds) {
    if (!is_used(kind) || (kind == PeakKind::vgpr && !mixed)) continue;
    const std::string_view style = styles[static_cast<std::size_t>(kind)];
    svg.line(curve(plot, function, kind), style);
    legend.emplace_back(kind == PeakKind::total_vgpr && mixed ? "vector footprint" : kind_words(kind), style);
  }
  legend.emplace_back("loop", "shade");
  svg.legend({plot_left, top}, legend);
}

void draw_panel(Svg& svg, const FunctionPressure& function, double top) {
  const FunctionHeading& heading = function.heading;
  svg.text({24, top + 30}, shortened(kernel_words(heading.name), 84), "title");
  std::string words = fmt::format("{}. {}", target_words(heading.target), trim(counts_line(heading)));
  if (heading.stage == Stage::mir) words += " A forecast from MIR.";
  if (!heading.doubts.empty()) words += " Approximate.";
  svg.text({24, top + 49}, words, "faint");

  // A budget far above the curves would only flatten them.
  double ceiling = std::max({heading.demand.total_vgprs.value(), heading.demand.sgprs.value(), 8U});
  const TotalVgprs bound = heading.allocated ? heading.allocated->total_vgprs : heading.budget.total_vgprs;
  if (bound.value() <= 2 * ceiling) ceiling = std::max<double>(ceiling, bound.value());
  ceiling *= 1.16;
  const Plot plot{svg,
                  {plot_left, top + 88, plot_width, plot_height},
                  {static_cast<double>(function.instructions.size()), ceiling}};
  plot.x_ticks(10);
  plot.y_ticks(7);
  svg.text({plot_left + (plot_width / 2), top + 334}, "instructions, in the order of the file", "faint middle");
  shade_loops(svg, plot, function, top + 88);
  draw_levels(svg, plot, function, ceiling);
  draw_curves(svg, plot, function, top + 74);
  if (const NamedPeak& peak = function.top; peak.place) {
    const std::string place = peak.place->source.empty() ? fmt::format("line {}", peak.place->line)
                                                         : shortened(source_words(*peak.place), 48);
    plot.label(plot.at(function.top_index + 0.5, peak.count),
               fmt::format("peak: {} {} at {}", peak.count, kind_words(peak.kind), place), "ink");
  }
}

}  // namespace

std::string pressure_chart(const PressureAnswer& answer) {
  Svg svg;
  double top = 0;
  for (const FunctionPressure& function : answer.functions) {
    draw_panel(svg, function, top);
    top += panel_height;
  }
  return svg.finish("Register pressure", top);
}

}  // namespace regbudget::tool
