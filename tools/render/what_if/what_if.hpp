// The answers that need no file, as text, JSON and a chart.
#pragma once

#include "answers/what_if/protocol.hpp"
#include "render/layout.hpp"
#include "render/sink.hpp"

namespace regbudget::tool {

// What follows the resident waves in a title: the compiler's figure, if that is another.
std::string printed_aside(const WhatIf& answer);

std::string text_report(const TargetsAnswer& answer, Style style);
std::string text_report(const LimitsAnswer& answer, Style style);
std::string text_report(const WhatIf& answer, Style style);
std::string text_report(const BudgetAnswer& answer, Style style);

void write_json(const TargetsAnswer& answer, const Sink& sink);
void write_json(const LimitsAnswer& answer, const Sink& sink);
void write_json(const WhatIf& answer, const Sink& sink);
void write_json(const BudgetAnswer& answer, const Sink& sink);

// An answer of `regbudget query`.
nlohmann::json query_json(const QueryAnswer& answer);

std::string occupancy_chart(const WhatIf& answer);

}  // namespace regbudget::tool
