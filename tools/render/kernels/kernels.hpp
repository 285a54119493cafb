// The answers on finished kernels, as text, JSON, CSV, Markdown and SARIF.
#pragma once

#include "answers/kernels/check.hpp"
#include "answers/kernels/diff.hpp"
#include "answers/kernels/inspect.hpp"
#include "render/layout.hpp"
#include "render/sink.hpp"

namespace regbudget::tool {

// Its bytes, with a plus if its stack grows at run time.
std::string scratch_cell(const Kernel& kernel);
// "gemm on gfx942", with its origin if it has a namesake.
std::string kernel_title(const KernelKey& key);

std::string text_report(const InspectAnswer& answer, Style style);
std::string text_report(const CheckAnswer& answer, Style style);
std::string text_report(const DiffAnswer& answer, Style style);
std::string markdown_report(const DiffAnswer& answer);
std::string sarif_log(const CheckAnswer& answer);

void write_json(const DiffAnswer& answer, const Sink& sink);
void write_json(const InspectAnswer& answer, const Sink& sink);
void write_json(const CheckAnswer& answer, const Sink& sink);

void write_csv(const InspectAnswer& answer, const Sink& sink);

}  // namespace regbudget::tool
