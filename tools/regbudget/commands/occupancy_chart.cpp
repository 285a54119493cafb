#include <functional>

#include "commands/charts.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

// The printed waves against one resource, with the others as the kernel has them.
struct Staircase {
  std::string title;
  std::uint32_t most;
  std::uint32_t now;
  std::function<Usage(std::uint32_t)> with;
  Maybe<std::uint32_t> next;
  // The limit that this resource sets alone; null for the one that LDS and size share.
  Waves Occupancy::* own_limit = nullptr;
};

template <class Kind>
Maybe<std::uint32_t> raw(const Maybe<Count<Kind>>& count) {
  return count ? count->value() : Maybe<std::uint32_t>{};
}

// The corners of a step function of the counts from 1 to `most`.
std::vector<Point> corners(const Plot& plot, std::uint32_t most, const std::function<double(std::uint32_t)>& waves) {
  std::vector<Point> points{plot.at(0, waves(1))};
  for (std::uint32_t x = 1; x < most; ++x) {
    if (waves(x + 1) != waves(x)) points.insert(points.end(), {plot.at(x, waves(x)), plot.at(x, waves(x + 1))});
  }
  points.push_back(plot.at(most, waves(most)));
  return points;
}

void draw(Svg& svg, const Box& area, const Target& target, const Staircase& stairs, Waves next_waves) {
  const auto waves = [&](std::uint32_t x) -> double { return occupancy(target, stairs.with(x)).waves.max.value(); };
  const auto alone = [&](std::uint32_t x) -> double {
    const Occupancy result = occupancy(target, stairs.with(x));
    return std::min(stairs.own_limit != nullptr ? result.*stairs.own_limit : result.by_workgroup.max,
                    target.max_waves())
        .value();
  };
  svg.text({area.x - 24, area.y - 10}, stairs.title, "bold");
  const Plot plot{svg, area, {static_cast<double>(stairs.most), target.max_waves().value() * 1.16}};
  plot.x_ticks(7);
  plot.y_ticks(6);
  svg.line(corners(plot, stairs.most, alone), "step");
  svg.line(corners(plot, stairs.most, waves), "blue");
  if (stairs.next) {
    plot.label(plot.at(*stairs.next, next_waves.value()), fmt::format("next: {} at {}", next_waves, *stairs.next),
               "green", 13);
  }
  plot.label(plot.at(stairs.now, waves(stairs.now)), fmt::format("now: {}", stairs.now), "orange", 5);
}

void draw_shared_file(Svg& svg, double top, const Target& target, const Usage& usage) {
  const TotalVgprs total = total_vgprs(target, usage.vgprs, usage.agprs);
  const TotalVgprs share = std::max(total, limits(target, occupancy(target, usage).waves.max).total_vgprs);
  const std::uint32_t padding =
      usage.agprs == Agprs{} ? 0 : (total - TotalVgprs{usage.vgprs.value()} - TotalVgprs{usage.agprs.value()}).value();
  svg.text({24, top}, fmt::format("One wave's share of the register file: {} registers", share), "bold");
  std::vector<std::pair<std::string, std::string_view>> legend;
  double x = 24;
  const auto part = [&](std::uint32_t count, std::string_view words, std::string_view style) {
    const double width = (Svg::width - 48) * count / share.value();
    svg.box({x, top + 10, width, 24}, style);
    x += width;
    legend.emplace_back(fmt::format("{} {}", count, words), style);
  };
  part(usage.vgprs.value(), "ArchVGPRs", "blue");
  part(padding, "padding to accum_offset", "pink");
  part(usage.agprs.value(), "AGPRs", "orange");
  part((share - total).value(), "unused", "shade");
  svg.legend({24, top + 54}, legend);
}

}  // namespace

std::string occupancy_chart(const Target& target, const Usage& usage) {
  const Occupancy now = occupancy(target, usage);
  const NextStep next = next_wave(target, usage).value_or({});
  const auto setting = [&](auto member, auto make) {
    return [&usage, member, make](std::uint32_t x) {
      Usage changed = usage;
      changed.*member = make(x);
      return changed;
    };
  };
  const bool one_size = usage.workgroup.min == usage.workgroup.max;
  const std::array<Staircase, 4> staircases{{
      {"Waves by VGPRs, AGPRs included", target.addressable_vgprs().value(), now.total_vgprs.value(),
       [&](std::uint32_t x) { return with_total_vgprs(target, usage, TotalVgprs{x}); }, raw(next.total_vgprs),
       &Occupancy::by_vgprs},
      {"Waves by SGPRs", target.gpu().allocatable_sgprs.value(), usage.sgprs.value(),
       setting(&Usage::sgprs, [](std::uint32_t x) { return Sgprs{x}; }), raw(next.sgprs), &Occupancy::by_sgprs},
      {"Waves by bytes of LDS", target.gpu().addressable_lds.value(), usage.lds.value(),
       setting(&Usage::lds, [](std::uint32_t x) { return Bytes{x}; }), raw(next.lds)},
      {one_size ? "Waves by workgroup size" : "Waves by the largest workgroup size",
       any_workgroup.max.value(),
       usage.workgroup.max.value(),
       setting(
           &Usage::workgroup,
           [&](std::uint32_t x) { return Range<Threads>{one_size ? Threads{x} : usage.workgroup.min, Threads{x}}; }),
       {}},
  }};

  Svg svg;
  const std::string title = fmt::format("{} per SIMD on {}, limited by {}", counted(now.waves.max, "wave"),
                                        target_words(target), limiter_words(limited_by(target, usage)));
  svg.text({24, 30}, title, "title");
  svg.text({24, 49}, "Each panel changes one thing. Solid: the result. Dotted: that limit alone.", "faint");
  for (std::size_t i = 0; i < staircases.size(); ++i) {
    draw(svg, {i % 2 == 0 ? 48.0 : 482.0, i < 2 ? 88.0 : 292.0, 368, 146}, target, staircases[i], next.waves);
  }
  if (target.gpu().agpr_file != AgprFile::shared) return svg.finish(title, 474);
  draw_shared_file(svg, 490, target, usage);
  return svg.finish(title, 564);
}

}  // namespace regbudget::tool
