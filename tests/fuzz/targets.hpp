// One entry for each parser of our own. Refusing the input is fine; anything else that goes wrong is a finding.
#pragma once

#include <algorithm>
#include <map>
#include <regbudget/analysis/idle.hpp>
#include <regbudget/analysis/passes.hpp>
#include <string_view>

#include "formats/ar.hpp"
#include "formats/archives.hpp"
#include "formats/baseline.hpp"
#include "formats/isa/live_ranges.hpp"
#include "formats/kernels/containers.hpp"
#include "formats/kernels/readers.hpp"
#include "formats/kernels/tables.hpp"
#include "formats/kernels/triton.hpp"
#include "formats/kpack.hpp"
#include "formats/mir/lowering.hpp"
#include "formats/mir/recomputing.hpp"
#include "formats/mir/round_trip.hpp"
#include "formats/mir/traits.hpp"

namespace fuzz {

using namespace regbudget;
using namespace regbudget::tool;

inline void mir_file(std::string_view text) {
  const mir::Documents documents = mir::split_documents(text);
  for (const mir::FunctionText& source : documents.functions) {
    mir::MachineFunction machine{source, "\n"};
    Listing listing = mir::listing_of(machine, documents.module);
    Attributes attributes;
    for (const auto& [key, value] : listing.compilation.attributes)
      require_valid(set_attribute(attributes, key, value));
    std::ignore = documents.module.blocks(source.name);
    const Liveness liveness = require_value(analyze(std::move(listing.function)));
    const Program given{liveness.function(), mir::traits_of(machine, liveness.function())};
    mir::apply_recomputation(recompute(gfx942, {.sgprs = Sgprs{4}, .total_vgprs = TotalVgprs{8}}, given), machine);
    mir::mend_for_llc(machine, documents.module, mir::Resume::before_scheduler);
    std::ignore = apply_edits(documents.text, machine.print());
  }
}

inline void finished_code(std::string_view text) {
  const isa::Document document = isa::split_functions(text);
  for (const isa::FunctionText& source : document.functions) {
    Listing listing = isa::read_function(source, document, {.is_started_by_hardware = text.size() % 2 == 0});
    const Liveness liveness = require_value(analyze(std::move(listing.function)));
    const Peak top = peak(gfx942, liveness, PeakKind::total_vgpr, liveness.function().instructions());
    std::ignore = idle_values(gfx942, liveness, top);
  }
}

inline void archive(std::string_view bytes) {
  std::vector<Member> members;
  Expansion expansion;
  is_ar(bytes) ? list_ar_members({bytes}, members)
               : list_members(bytes, [](std::string_view) { return true; }, expansion, members);
  for (const Member& member : members) {
    if (member.open) member.open();
  }
}

inline void kpack(std::string_view bytes) {
  if (!is_kpack(bytes)) read_kpack_reference(bytes);
  Expansion expansion;
  for (const KpackEntry& entry : is_kpack(bytes) ? list_kpack({bytes}, expansion) : std::vector<KpackEntry>{})
    entry.member.open();
}

inline void pasted_lines(std::string_view text) {
  triton_specialization(text);
  read_grepped_metadata(text);
  read_one_line_statistics(text);
}

inline void table(std::string_view bytes) {
  const InputFile file{Buffer{bytes}};
  read_analyzer_table(file, "k");
  read_profiler_table(file, {});
  read_profiler_table(file, read_agents(file));
}

inline const std::map<std::string_view, void (*)(std::string_view)> targets{
    {"code_object", [](std::string_view bytes) { read_code_object(bytes); }},
    {"container", [](std::string_view bytes) { read_container(bytes); }},
    {"archive", archive},
    {"assembly", [](std::string_view text) { read_assembly(text); }},
    {"remarks", [](std::string_view text) { read_remarks(text); }},
    {"summaries", [](std::string_view text) { read_summaries(text); }},
    {"table", table},
    {"kpack", kpack},
    {"pasted", pasted_lines},
    {"baseline", [](std::string_view text) { read_baseline(text); }},
    {"finished", finished_code},
    {"mir", mir_file}};

inline void run(std::string_view target, std::string_view input) {
  const auto parse = targets.at(target);
  try {
    parse(input);
  } catch (const BadInput&) {  // NOLINT(bugprone-empty-catch)
  }
}

}  // namespace fuzz
