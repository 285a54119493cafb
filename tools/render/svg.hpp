// A small self-contained SVG, with its own background so that it reads on any page.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace regbudget::tool {

struct Point {
  double x = 0;
  double y = 0;
};

struct Box {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

// `style` is a list of the classes in svg.cpp.
class Svg {
 public:
  static constexpr double width = 880;

  void text(Point at, std::string_view words, std::string_view style = "");
  void line(const std::vector<Point>& points, std::string_view style);
  void box(const Box& area, std::string_view style);
  void dot(Point at, std::string_view style);
  // A row of coloured squares with their words.
  void legend(Point at, const std::vector<std::pair<std::string, std::string_view>>& entries);

  [[nodiscard]] std::string finish(std::string_view title, double height) const;

 private:
  std::string body_;
};

// Axes from 0 to `most`, drawn in `area`.
class Plot {
 public:
  Plot(Svg& svg, const Box& area, Point most);

  [[nodiscard]] Point at(double x, double y) const;
  // Ticks and their numbers, at a round step that gives at most `count`.
  void x_ticks(int count) const;
  void y_ticks(int count) const;
  // Words above a point, on the side with more room.
  void label(Point point, std::string_view words, std::string_view style, double lift = 9) const;

 private:
  Svg* svg_;
  Box area_;
  Point most_;
};

}  // namespace regbudget::tool
