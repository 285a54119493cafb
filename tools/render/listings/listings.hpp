// The answers on listings, as text, JSON and a chart.
#pragma once

#include "answers/listings/assign.hpp"
#include "answers/listings/pad.hpp"
#include "answers/listings/peak.hpp"
#include "answers/listings/plan.hpp"
#include "answers/listings/pressure.hpp"
#include "answers/listings/spills.hpp"
#include "render/layout.hpp"
#include "render/sink.hpp"

namespace regbudget::tool {

std::string text_report(const PeakAnswer& answer, Style style);
std::string text_report(const PressureAnswer& answer, Style style);
std::string text_report(const SpillsAnswer& answer, Style style);
std::string text_report(const PlanAnswer& answer, Style style);
std::string text_report(const AssignAnswer& answer, Style style);
std::string text_report(const PadAnswer& answer, Style style);

void write_json(const PeakAnswer& answer, const Sink& sink);
void write_json(const PressureAnswer& answer, const Sink& sink);
void write_json(const SpillsAnswer& answer, const Sink& sink);
void write_json(const PlanAnswer& answer, const Sink& sink);
void write_json(const AssignAnswer& answer, const Sink& sink);
void write_json(const PadAnswer& answer, const Sink& sink);

// Why a function is left as it is, as a sentence.
std::string obstacle_words(const mir::Obstacle& obstacle);

// One panel for each function, top to bottom.
std::string pressure_chart(const PressureAnswer& answer);

}  // namespace regbudget::tool
