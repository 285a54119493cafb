// The answers that need no file, as text, JSON and a chart.
#pragma once

#include "answers/occupancy_curves.hpp"
#include "answers/protocol.hpp"
#include "render/layout.hpp"
#include "render/sink.hpp"

namespace regbudget::tool {

std::string text_report(const TargetsAnswer& answer, Style style);
std::string text_report(const LimitsAnswer& answer, Style style);
std::string text_report(const OccupancyAnswer& answer, Style style);
std::string text_report(const BudgetAnswer& answer, Style style);

void write_json(const TargetsAnswer& answer, const Sink& sink);
void write_json(const LimitsAnswer& answer, const Sink& sink);
void write_json(const OccupancyAnswer& answer, const Sink& sink);
void write_json(const BudgetAnswer& answer, const Sink& sink);

// An answer of `regbudget query`.
nlohmann::json query_json(const QueryAnswer& answer);

std::string occupancy_chart(const OccupancyAnswer& answer, const OccupancyCurves& curves);

}  // namespace regbudget::tool
