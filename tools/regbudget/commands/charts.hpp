// What --svg draws.
#pragma once

#include <regbudget/regbudget.hpp>
#include <string>

#include "render/svg.hpp"

namespace regbudget::tool {

struct AnalyzedFunction;

std::string occupancy_chart(const Target& target, const Usage& usage);

// One panel for each function, top to bottom.
class PressureChart {
 public:
  void add(const AnalyzedFunction& function);
  [[nodiscard]] std::string finish() const { return svg_.finish("Register pressure", top_); }

 private:
  Svg svg_;
  double top_ = 0;
};

}  // namespace regbudget::tool
