#include "commands/charts.hpp"
#include "commands/mir_report.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

constexpr double left = 56;
constexpr double plot_width = 690;
constexpr double plot_height = 210;
constexpr double panel_height = 350;

void shade_loops(Svg& svg, const Plot& plot, const AnalyzedFunction& function, double top) {
  const Function& body = function.liveness.function();
  // One translucent layer for each level of nesting.
  for (std::uint32_t depth = 1; depth <= 4; ++depth) {
    Region run;
    const auto flush = [&] {
      const double x = plot.at(run.first.index, 0).x;
      if (!run.empty()) svg.box({x, top, std::max(plot.at(run.last.index, 0).x - x, 1.0), plot_height}, "shade");
    };
    for (const BlockId block : body.blocks()) {
      if (function.liveness.loops().depth(block) < depth) continue;
      if (body.instructions(block).first != run.last) {
        flush();
        run.first = body.instructions(block).first;
      }
      run.last = body.instructions(block).last;
    }
    flush();
  }
}

// Where instructions share a pixel, their largest count is drawn, so that no peak is lost.
std::vector<Point> curve(const Plot& plot, const AnalyzedFunction& function, PeakKind kind) {
  const std::uint32_t size = function.instructions().size();
  const std::uint32_t stride = (size / static_cast<std::uint32_t>(plot_width)) + 1;
  std::vector<Point> points;
  for (std::uint32_t first = 0; first < size; first += stride) {
    const Region column{{first}, {std::min(first + stride, size)}};
    std::uint32_t most = 0;
    for (const InstructionId id : column)
      most = std::max(most, register_count(function.target, function.liveness.pressure(id), kind));
    points.push_back(plot.at(first, most));
    points.push_back(plot.at(column.last.index, most));
  }
  return points;
}

// Budgets first; then each step of occupancy whose words have room.
void draw_levels(Svg& svg, const Plot& plot, const AnalyzedFunction& function, double ceiling) {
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
    if (count <= ceiling) svg.line({start, {left + plot_width, start.y}}, style);
    svg.text({left + plot_width + 6, y + 4}, count <= ceiling ? words : words + " ↑", always ? "" : "faint");
  };
  level(function.budget.total_vgprs.value(), fmt::format("VGPR budget {}", function.budget.total_vgprs), "budget blue",
        true);
  level(function.budget.sgprs.value(), fmt::format("SGPR budget {}", function.budget.sgprs), "budget green", true);
  for (Waves waves{1}; waves <= function.target.max_waves(); waves += Waves{1}) {
    const TotalVgprs most = limits(function.target, waves).total_vgprs;
    if (waves_by_vgprs(function.target, most) == waves)
      level(most.value(), fmt::format("≤ {}: {}", most, counted(waves, "wave")), "step", false);
  }
}

}  // namespace

void PressureChart::add(const AnalyzedFunction& function) {
  const Target& target = function.target;
  const Demand needed = demand(target, function.budget, function.liveness, function.instructions());
  svg_.text({24, top_ + 30}, shortened(kernel_words(function.text->name), 84), "title");
  svg_.text({24, top_ + 49}, target_words(target) + ": " + std::string{trim(peak_line(function.budget, needed))},
            "faint");

  // A budget far above the curves would only flatten them.
  double ceiling = std::max({needed.total_vgprs.value(), needed.sgprs.value(), 8U});
  if (function.budget.total_vgprs.value() <= 2 * ceiling)
    ceiling = std::max<double>(ceiling, function.budget.total_vgprs.value());
  ceiling *= 1.16;
  const Plot plot{
      svg_, {left, top_ + 88, plot_width, plot_height}, {static_cast<double>(function.instructions().size()), ceiling}};
  plot.x_ticks(10);
  plot.y_ticks(7);
  svg_.text({left + (plot_width / 2), top_ + 334}, "instructions, in the order of the file", "faint middle");
  shade_loops(svg_, plot, function, top_ + 88);
  draw_levels(svg_, plot, function, ceiling);

  const Pressure most = function.liveness.max_pressure(function.instructions());
  const bool mixed = most.agprs != Agprs{} || most.avgprs != Avgprs{};
  std::vector<std::pair<std::string, std::string_view>> legend;
  constexpr std::array<std::string_view, 5> styles{"green", "grey", "orange", "pink", "blue"};
  for (const PeakKind kind : {PeakKind::sgpr, PeakKind::vgpr, PeakKind::agpr, PeakKind::avgpr, PeakKind::total_vgpr}) {
    if (register_count(target, most, kind) == 0 || (kind == PeakKind::vgpr && !mixed)) continue;
    svg_.line(curve(plot, function, kind), styles[static_cast<std::size_t>(kind)]);
    legend.emplace_back(kind == PeakKind::total_vgpr && mixed ? "vector footprint" : kind_words(kind),
                        styles[static_cast<std::size_t>(kind)]);
  }
  legend.emplace_back("loop", "shade");
  svg_.legend({left, top_ + 74}, legend);

  const Peak top = peak(target, function.liveness, limiting_kind(target, needed), function.instructions());
  if (top.place) {
    plot.label(
        plot.at(top.place->instruction.index + 0.5, top.count),
        fmt::format("peak: {} {} at line {}", top.count, kind_words(top.kind), function.line(top.place->instruction)),
        "ink");
  }
  top_ += panel_height;
}

}  // namespace regbudget::tool
