#include <algorithm>

#include "render/svg.hpp"
#include "render/tuning/tuning.hpp"

namespace regbudget::tool {
namespace {

constexpr double tuning_panel_height = 280;

void draw_variants(Svg& svg, double top, const KernelTuning& kernel, Language language) {
  svg.text({24, top}, kernel_words(kernel.name) + " on " + kernel.target, "bold");
  const auto place = [](const Variant& variant) {
    return Point{static_cast<double>(variant.built->attempt.loop_spills),
                 static_cast<double>(variant.built->attempt.resident.value())};
  };
  Point most{4, 4};
  for (const Variant& variant : kernel.variants) {
    if (variant.built) most = {std::max(most.x, place(variant).x), std::max(most.y, place(variant).y)};
  }
  const Plot plot{svg, {56, top + 16, Svg::width - 96, tuning_panel_height - 72}, {most.x * 1.04, most.y * 1.15}};
  plot.x_ticks(10);
  plot.y_ticks(8);
  for (const Variant& variant : kernel.variants) {
    if (variant.built) svg.dot(plot.at(place(variant).x, place(variant).y), "faint");
  }
  const Variant& original = kernel.variants.front();
  const Variant& best = kernel.variants[kernel.best];
  if (original.built)
    plot.label(plot.at(place(original).x, place(original).y), "as given", "orange", kernel.best == 0 ? 9 : -15);
  if (kernel.best != 0)
    plot.label(plot.at(place(best).x, place(best).y), "best: " + recipe_words(best.recipe, language), "green");
}

}  // namespace

std::string tuning_chart(const TuneAnswer& answer) {
  constexpr std::size_t most_panels = 50;
  constexpr std::string_view title = "Resident waves against spills in loops";
  Svg svg;
  svg.text({24, 30}, title, "title");
  svg.text({24, 49}, "Each dot is a build. Up: the waves of a CU or WGP. Right: the spills and reloads in loops.",
           "faint");
  double top = 78;
  for (const KernelTuning& kernel : std::span{answer.kernels}.first(std::min(most_panels, answer.kernels.size()))) {
    draw_variants(svg, top, kernel, answer.language);
    top += tuning_panel_height;
  }
  if (answer.kernels.size() > most_panels) {
    svg.text({24, top - 14},
             fmt::format("{} more are not drawn; --name chooses some.", answer.kernels.size() - most_panels), "faint");
  }
  return svg.finish(title, top);
}

}  // namespace regbudget::tool
