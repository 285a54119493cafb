#include "answers/listings/code_analyst.hpp"

#include <set>

#include "answers/listings/call_graph.hpp"
#include "formats/isa/assembled_document.hpp"
#include "formats/isa/live_ranges.hpp"
#include "formats/isa/objdump.hpp"
#include "formats/kernels/elf_file.hpp"
#include "support/parallel.hpp"

namespace regbudget::tool {
namespace {

isa::KernelFacts facts_of(const KernelRow* row) {
  if (row == nullptr) return {};
  const Kernel& kernel = *row->kernel;
  const auto is_some = [](const MaybeNumber& count) { return count ? Maybe<bool>{*count != 0} : Maybe<bool>{}; };
  Maybe<bool> has_buffer = kernel.dynamic_stack == 1U ? true : is_some(kernel.scratch);
  if (row->target != nullptr && row->target->gpu().has_architected_flat_scratch) has_buffer = false;
  return {kernel.fields || kernel.allocation, has_buffer, is_some(kernel.sgpr_spills)};
}

}  // namespace

CodeAnalyst::CodeAnalyst(const ListingRequest& request, const KernelSurvey& survey)
    : request_(&request), survey_(&survey), sources_(std::filesystem::path{request.path}.parent_path()) {}

void CodeAnalyst::analyze_kernels(const Numbered& kernels, const Visit& visit, const Fail& fail) const {
  std::map<const std::string*, std::size_t> numbers;
  std::vector<Numbered> by_code;
  for (const auto& kernel : kernels) {
    const auto [entry, is_new] = numbers.try_emplace(kernel.second.row->kernel->code.get(), by_code.size());
    if (is_new) by_code.emplace_back();
    by_code[entry->second].push_back(kernel);
  }
  Progress progress{request_->progress, "code objects", by_code.size()};
  parallel_for(by_code.size(), [&](std::size_t i) {
    try {
      at_place(survey_->source(*by_code[i].front().second.row).label(), [&] { analyze_code(by_code[i], visit); });
    } catch (const BadInput& error) {
      if (!fail) throw;
      for (const auto& [index, one] : by_code[i]) fail(index, error.what());
    }
    progress.advance();
  });
}

void CodeAnalyst::analyze_code(const Numbered& kernels, const Visit& visit) const {
  const KernelRow& first_row = *kernels.front().second.row;
  const std::string& code = *first_row.kernel->code;
  std::unordered_set<std::string_view> names;
  for (const auto& [index, one] : kernels) names.insert(one.row->kernel->name);
  if (is_elf(code)) names.merge(isa::called_functions(code));
  isa::Disassembly dump;
  isa::Document document;
  if (is_elf(code)) {
    const bool is_wave64 = first_row.kernel->wave_size == 64U && first_row.kernel->target.starts_with("gfx1");
    dump = isa::disassemble(code, names, isa::find_disassemblers(request_->objdump), is_wave64);
    document = isa::split_functions(dump.text, std::move(dump.function_names));
    document.all_checksums = dump.checksums;
  } else {
    isa::AssemblerOptions assembler = request_->assembling(first_row.kernel->place);
    if (assembler.target.empty()) assembler.target = first_row.kernel->target;
    document = isa::read_document(code, assembler);
  }
  std::multimap<std::string_view, const isa::FunctionText*> texts;
  for (const isa::FunctionText& text : document.functions) texts.emplace(text.name, &text);
  Numbered chosen;
  for (const auto& [i, one] : kernels) {
    const KernelRow* row = one.row;
    const auto [first, last] = texts.equal_range(row->kernel->name);
    const auto own = std::find_if(first, last, [&](const auto& entry) {
      return entry.second->target.empty() || processor_of(entry.second->target) == processor_of(row->kernel->target);
    });
    if (own == last) refuse("it has no code for '{}'", row->kernel->name);
    chosen.emplace_back(i, Chosen{own->second, row});
  }
  analyze_document(document, chosen, visit);
}

void CodeAnalyst::analyze_document(const isa::Document& document, const Numbered& chosen, const Visit& visit) const {
  CallGraph graph{document};
  const auto number_of = [&](const Chosen& one) {
    return static_cast<std::size_t>(one.text - document.functions.data());
  };
  const auto report = [&](const Chosen& one, Rank rank) {
    Analysis result = analysis(*one.text, document, one.row, rank.second != 0);
    std::vector<std::size_t> reached = graph.follow(
        number_of(one), result, [&](const isa::FunctionText& text) { return analysis(text, document, one.row, true); });
    visit(result, rank);
    return reached;
  };
  const auto reached = parallel_map(
      chosen.size(), [&](std::size_t i) { return report(chosen[i].second, {chosen[i].first, 0}); },
      [&](std::size_t i) { return chosen[i].second.text->body.size(); });
  // A callee that was not chosen comes after the first function that calls it.
  std::set<std::size_t> reported;
  for (const auto& [index, one] : chosen) reported.insert(number_of(one));
  std::vector<std::pair<Rank, Chosen>> callees;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    for (const std::size_t callee : reached[i]) {
      if (!reported.insert(callee).second) continue;
      callees.emplace_back(Rank{chosen[i].first, callees.size() + 1},
                           Chosen{&document.functions[callee], chosen[i].second.row});
    }
  }
  parallel_for(callees.size(), [&](std::size_t i) { report(callees[i].second, callees[i].first); });
}

Analysis CodeAnalyst::analysis(const isa::FunctionText& text, const isa::Document& document, const KernelRow* row,
                               bool is_callee) const {
  Listing listing = isa::read_function(text, document, facts_of(is_callee ? nullptr : row));
  listing.compilation.target = row != nullptr ? row->kernel->target : text.target;
  listing.compilation.rules = document.rules;
  Analysis result = analyze_listing(std::move(listing), request_->gpu);
  result.sources = &sources_;
  result.is_only_callee = is_callee;
  if (row == nullptr) return result;
  if (const Source& source = survey_->source(*row); source.label() != display_name(request_->path))
    result.origin = source.configuration.empty() ? source.label() : source.configuration + " in " + source.label();
  if (const Maybe<FinishedKernel> finished = finished_kernel(*row, &result.legend)) {
    const Usage& usage = finished->launch.usage;
    const Kernel& kernel = *row->kernel;
    result.target = *row->target;
    result.budget =
        budget(result.target, {.workgroup = sizes_in_file(kernel).value_or(any_workgroup), .lds = usage.lds});
    if (is_callee) return result;
    result.allocated = Allocated{*finished,
                                 allocated_vgprs(result.target, *finished),
                                 kernel.agprs,
                                 kernel.sgprs,
                                 row->waves->max,
                                 kernel.vgpr_spills,
                                 kernel.sgpr_spills,
                                 kernel.scratch,
                                 kernel.dynamic_stack,
                                 row->lacks_lds};
  }
  return result;
}

}  // namespace regbudget::tool
