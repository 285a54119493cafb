#include "render/svg.hpp"

#include <algorithm>

#include "support/names.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {
namespace {

// The hues stay apart for colour-blind readers, and have contrast on both backgrounds.
constexpr std::string_view style_sheet = R"(
text{font:12px sans-serif;fill:#1f2328} .title{font-size:15px;font-weight:bold} .bold{font-weight:bold}
.end{text-anchor:end} .middle{text-anchor:middle} .faint{fill:#59636e}
.page{fill:#fff;stroke:#d1d9e0} .shade{fill:#818b98;fill-opacity:.16} .ink{fill:#1f2328}
polyline{fill:none;stroke-width:1.8;stroke-linejoin:round} polyline.grid{stroke:#818b98;stroke-opacity:.35;stroke-width:1}
polyline.step{stroke:#818b98;stroke-width:1;stroke-dasharray:2 3} polyline.budget{stroke-width:1.2;stroke-dasharray:7 4}
polyline.blue{stroke:#2f81d6} polyline.orange{stroke:#d9730d} polyline.green{stroke:#149e73} polyline.pink{stroke:#c766a3}
polyline.grey{stroke:#818b98} rect.grey{fill:#818b98}
rect.blue{fill:#2f81d6} .orange:not(polyline){fill:#d9730d} .green:not(polyline){fill:#149e73} rect.pink{fill:#c766a3}
@media (prefers-color-scheme:dark){text,.ink{fill:#f0f6fc} .faint{fill:#9198a1} .page{fill:#0d1117;stroke:#3d444d}}
)";

std::string escaped(std::string_view words) {
  std::string text;
  for (const char c : printable(words))
    text += c == '<' || c == '>' || c == '&' ? fmt::format("&#{};", int{c}) : std::string{c};
  return text;
}

// Registers, bytes and threads all come in powers of two.
int tick_step(double most, int count) {
  int step = 1;
  while (most / step > count) step *= 2;
  return step;
}

}  // namespace

void Svg::text(Point at, std::string_view words, std::string_view style) {
  body_ += fmt::format("<text x='{:.1f}' y='{:.1f}' class='{}'>{}</text>\n", at.x, at.y, style, escaped(words));
}

void Svg::line(const std::vector<Point>& points, std::string_view style) {
  body_ += fmt::format("<polyline class='{}' points='", style);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const bool midway =
        i > 0 && i + 1 < points.size() && points[i - 1].y == points[i].y && points[i].y == points[i + 1].y;
    if (!midway) body_ += fmt::format("{:.1f},{:.1f} ", points[i].x, points[i].y);
  }
  body_ += "'/>\n";
}

void Svg::box(const Box& area, std::string_view style) {
  body_ += fmt::format("<rect x='{:.1f}' y='{:.1f}' width='{:.1f}' height='{:.1f}' class='{}'/>\n", area.x, area.y,
                       area.width, area.height, style);
}

void Svg::dot(Point at, std::string_view style) {
  body_ += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='4' class='{}'/>\n", at.x, at.y, style);
}

void Svg::legend(Point at, const std::vector<std::pair<std::string, std::string_view>>& entries) {
  for (const auto& [words, style] : entries) {
    box({at.x, at.y - 10, 11, 11}, style);
    text({at.x + 16, at.y}, words);
    at.x += 34 + (7 * static_cast<double>(words.size()));
  }
}

std::string Svg::finish(std::string_view title, double height) const {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' width='{0}' height='{1}' viewBox='0 0 {0} {1}' "
      "role='img'>\n<title>{2}</title>\n"
      "<style>{3}</style>\n<rect class='page' x='.5' y='.5' width='{4}' height='{5}' rx='6'/>\n{6}</svg>\n",
      width, height, escaped(title), style_sheet, width - 1, height - 1, body_);
}

Plot::Plot(Svg& svg, const Box& area, Point most)
    : svg_(&svg), area_(area), most_{std::max(most.x, 1.0), std::max(most.y, 1.0)} {
  svg.line({at(0, most_.y), at(0, 0), at(most_.x, 0)}, "grid");
}

Point Plot::at(double x, double y) const {
  return {area_.x + (std::min(x / most_.x, 1.0) * area_.width),
          area_.y + ((1 - std::min(y / most_.y, 1.0)) * area_.height)};
}

void Plot::x_ticks(int count) const {
  for (int x = 0; x <= most_.x; x += tick_step(most_.x, count)) {
    const Point foot = at(x, 0);
    svg_->line({foot, {foot.x, foot.y + 4}}, "grid");
    svg_->text({foot.x, foot.y + 17}, std::to_string(x), "faint middle");
  }
}

void Plot::y_ticks(int count) const {
  for (int y = 0; y <= most_.y; y += tick_step(most_.y, count)) {
    const Point foot = at(0, y);
    svg_->line({foot, {foot.x - 4, foot.y}}, "grid");
    svg_->text({foot.x - 7, foot.y + 4}, std::to_string(y), "faint end");
  }
}

void Plot::label(Point point, std::string_view words, std::string_view style, double lift) const {
  const bool leftward = point.x > area_.x + (area_.width * 0.62);
  svg_->dot(point, style);
  svg_->text({point.x + (leftward ? -7 : 7), point.y - lift}, words,
             fmt::format("bold {} {}", style, leftward ? "end" : ""));
}

}  // namespace regbudget::tool
