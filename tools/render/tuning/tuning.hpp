// The answer of `tune`, as text, JSON and a chart.
#pragma once

#include "answers/tuning/variants.hpp"
#include "render/layout.hpp"
#include "render/sink.hpp"

namespace regbudget::tool {

std::string text_report(const TuneAnswer& answer, Style style);
void write_json(const TuneAnswer& answer, const Sink& sink);
std::string tuning_chart(const TuneAnswer& answer);

// "amdgpu_waves_per_eu(3) -fno-slp-vectorize", or "as given".
std::string recipe_words(const Recipe& recipe, Language language);

}  // namespace regbudget::tool
