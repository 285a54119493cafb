#include "answers/listings/finished_input.hpp"

#include <set>

#include "answers/kernels/inspect.hpp"
#include "answers/listings/call_graph.hpp"
#include "discovery/recognise.hpp"
#include "formats/isa/assembled_document.hpp"
#include "formats/isa/live_ranges.hpp"
#include "formats/isa/objdump.hpp"
#include "formats/kernels/elf_file.hpp"
#include "support/parallel.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {
namespace {

std::string_view processor_of(std::string_view target) { return before_any(target, ":+"); }

isa::KernelFacts facts_of(const KernelRow* row) {
  if (row == nullptr) return {};
  const Kernel& kernel = *row->kernel;
  const auto is_some = [](const MaybeNumber& count) { return count ? Maybe<bool>{*count != 0} : Maybe<bool>{}; };
  Maybe<bool> has_buffer = kernel.dynamic_stack == 1U ? true : is_some(kernel.scratch);
  if (row->target != nullptr && row->target->gpu().has_architected_flat_scratch) has_buffer = false;
  return {kernel.fields || kernel.allocation, has_buffer, is_some(kernel.sgpr_spills)};
}

isa::AssemblerOptions assembler_for(const ListingRequest& request, const std::string& file) {
  return {request.gpu.id, request.gpu.wave_size == 64, request.objdump,
          std::filesystem::path{file}.parent_path().string()};
}

}  // namespace

FinishedInput::FinishedInput(const ListingRequest& request, InputFile* file)
    : request_(&request), sources_(std::filesystem::path{request.path}.parent_path()) {
  Input input{request.path};
  // A pipe can be read only once.
  if (std::error_code absent;
      file != nullptr && (request.path == "-" || !std::filesystem::is_regular_file(request.path, absent)))
    input.content = file->buffer();
  Collection described;
  if (file != nullptr && is_text(file->bytes()) && !is_archive(file->bytes())) {
    at_place(display_name(request.path), [&] {
      const std::string_view text = file->text();
      const ReadOptions options{.assembler = assembler_for(request, request.path)};
      bool is_described = false;
      parallel_for(2, [&](std::size_t half) {
        if (half == 0) document_ = isa::read_document(text, options.assembler);
        if (half == 1) is_described = contains(text, ".amdhsa_kernel");
        if (half == 1 && is_described) described = collect_kernels({input}, options);
      });
      // Its descriptors are in a file that it includes.
      if (document_.has_descriptors && !is_described) described = collect_kernels({input}, options);
    });
  }
  document_.functions.empty() ? choose_from_kernels(input) : choose_from_text(std::move(described));
}

void FinishedInput::choose_from_text(Collection described) {
  for (const isa::FunctionText& function : document_.functions) functions_.push_back({&function});
  at_place(display_name(request_->path), [&] {
    keep_named(functions_, request_->function, [](const Chosen& one) -> const std::string& { return one.text->name; });
  });
  const std::string_view gpu = request_->gpu.id.empty() ? "" : request_->gpu.target().name();
  const auto is_for_another = [&](const Chosen& one) {
    return !gpu.empty() && !one.text->target.empty() && processor_of(one.text->target) != gpu;
  };
  const bool is_ported = std::ranges::all_of(functions_, is_for_another);
  if (is_ported) {
    notes.push_back(fmt::format("the code is for {}, so its allocation is left out", functions_.front().text->target));
  } else {
    std::erase_if(functions_, is_for_another);
  }
  total = functions_.size();
  if (is_ported) return;

  survey_ = survey_of(std::move(described), request_->kernels());
  notes = survey_.notes;
  for (const std::string& error : survey_.found.errors)
    notes.push_back("the allocation is unknown or in doubt: " + error);
  std::multimap<std::pair<std::string_view, std::string_view>, const KernelRow*> rows;
  for (const KernelRow& row : survey_.rows)
    rows.emplace(std::pair{std::string_view{row.kernel->name}, processor_of(row.kernel->target)}, &row);
  for (Chosen& one : functions_) {
    const std::pair key{std::string_view{one.text->name},
                        one.text->target.empty() ? gpu : processor_of(one.text->target)};
    // Namesakes from files that were joined pair up in order.
    if (const auto found = rows.lower_bound(key); found != rows.end() && found->first == key)
      one.row = rows.extract(found).mapped();
  }
}

void FinishedInput::choose_from_kernels(const Input& input) {
  // A library's code may be gigabytes. So only the first few that may be chosen are kept, and if that was too few, it
  // is read again.
  const KernelFilter filter{{.name = request_->function, .gpu = request_->gpu}};
  std::atomic<std::size_t> kept = 0;
  choose_rows(input, [&](const Kernel& kernel) {
    if (kept > listed_whole || !filter.selects(kernel.name, kernel.target)) return false;
    ++kept;
    return true;
  });
  const auto lacks_code = [](const Chosen& one) { return !one.row->kernel->code; };
  if (kept > listed_whole && std::ranges::any_of(functions_, lacks_code)) {
    std::set<std::pair<std::string, std::string>> wanted;
    for (const Chosen& one : functions_) wanted.emplace(one.row->kernel->name, one.row->kernel->target);
    choose_rows(input, [&](const Kernel& kernel) { return wanted.contains({kernel.name, kernel.target}); });
  }
  if (const std::size_t without = std::erase_if(functions_, lacks_code); functions_.empty()) {
    refuse("{}: it has the figures of kernels but not their code; give the assembly or the binary",
           display_name(input.path));
  } else if (without != 0) {
    notes.push_back(fmt::format("the files have only the figures of {}, and no code", counted(without, "more kernel")));
    total -= without;
  }
}

void FinishedInput::choose_rows(const Input& input, const std::function<bool(const Kernel&)>& wants_code) {
  const KernelRequest kernels = request_->kernels(request_->function);
  survey_ = survey_of(
      collect_kernels({input}, {request_->progress, wants_code, false, assembler_for(*request_, input.path)}), kernels);
  errors = survey_.found.errors;
  notes = survey_.notes;
  for (const Skipped& one : survey_.found.skipped) notes.push_back(fmt::format("skipped {}: {}", one.file, one.reason));
  std::vector<KernelRow>& rows = survey_.rows;
  if (rows.empty() && !errors.empty()) refuse("{}", first_of(errors, "error"));
  if (rows.empty()) refuse_empty_choice(kernels, survey_.found.kernels.size());
  keep_named(rows, request_->function, [](const KernelRow& row) -> const std::string& { return row.kernel->name; });
  total = rows.size();
  if (request_->brief && total > listed_whole) rows = first_in_order(std::move(rows), request_->worst_by, worst_few);
  functions_.clear();
  for (const KernelRow& row : rows) functions_.push_back({nullptr, &row});
}

void FinishedInput::each_analysis(const Visit& visit) const {
  if (functions_.front().text != nullptr) {
    std::vector<std::pair<std::size_t, Chosen>> chosen;
    chosen.reserve(size());
    for (const Chosen& one : functions_) chosen.emplace_back(chosen.size(), one);
    at_place(display_name(request_->path), [&] { analyze_document(document_, chosen, visit); });
    return;
  }
  std::map<const std::string*, std::size_t> numbers;
  std::vector<std::vector<std::size_t>> by_code;
  for (std::size_t i = 0; i < size(); ++i) {
    const auto [entry, is_new] = numbers.try_emplace(functions_[i].row->kernel->code.get(), by_code.size());
    if (is_new) by_code.emplace_back();
    by_code[entry->second].push_back(i);
  }
  Progress progress{request_->progress, "code objects", by_code.size()};
  parallel_for(by_code.size(), [&](std::size_t i) {
    at_place(survey_.source(*functions_[by_code[i].front()].row).label(), [&] { analyze_code(by_code[i], visit); });
    progress.advance();
  });
}

void FinishedInput::analyze_code(const std::vector<std::size_t>& indices, const Visit& visit) const {
  const std::string& code = *functions_[indices.front()].row->kernel->code;
  std::unordered_set<std::string_view> names;
  for (const std::size_t i : indices) names.insert(functions_[i].row->kernel->name);
  if (is_elf(code)) names.merge(isa::called_functions(code));
  isa::Disassembly dump;
  isa::Document document;
  if (const KernelRow& first = *functions_[indices.front()].row; is_elf(code)) {
    const bool is_wave64 = first.kernel->wave_size == 64U && first.kernel->target.starts_with("gfx1");
    dump = isa::disassemble(code, names, isa::find_disassemblers(request_->objdump), is_wave64);
    document = isa::split_functions(dump.text, std::move(dump.function_names));
    document.all_checksums = dump.checksums;
  } else {
    document = isa::read_document(code, assembler_for(*request_, survey_.source(first).file));
  }
  std::multimap<std::string_view, const isa::FunctionText*> texts;
  for (const isa::FunctionText& text : document.functions) texts.emplace(text.name, &text);
  std::vector<std::pair<std::size_t, Chosen>> chosen;
  for (const std::size_t i : indices) {
    const KernelRow* row = functions_[i].row;
    const auto [first, last] = texts.equal_range(row->kernel->name);
    const auto own = std::find_if(first, last, [&](const auto& entry) {
      return entry.second->target.empty() || processor_of(entry.second->target) == processor_of(row->kernel->target);
    });
    if (own == last) refuse("it has no code for '{}'", row->kernel->name);
    chosen.emplace_back(i, Chosen{own->second, row});
  }
  analyze_document(document, chosen, visit);
}

void FinishedInput::analyze_document(const isa::Document& document,
                                     const std::vector<std::pair<std::size_t, Chosen>>& chosen,
                                     const Visit& visit) const {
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
  const auto reached =
      parallel_map(chosen.size(), [&](std::size_t i) { return report(chosen[i].second, {chosen[i].first, 0}); });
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

Analysis FinishedInput::analysis(const isa::FunctionText& text, const isa::Document& document, const KernelRow* row,
                                 bool is_callee) const {
  Listing listing = isa::read_function(text, document, facts_of(is_callee ? nullptr : row));
  listing.compilation.target = row != nullptr ? row->kernel->target : text.target;
  listing.compilation.rules = document.rules;
  Analysis result = analyze_listing(std::move(listing), request_->gpu);
  result.sources = &sources_;
  result.is_only_callee = is_callee;
  if (row == nullptr) return result;
  if (const Source& source = survey_.source(*row); source.label() != display_name(request_->path))
    result.origin = source.configuration.empty() ? source.label() : source.configuration + " in " + source.label();
  if (const Maybe<FinishedKernel> finished = finished_kernel(*row, result.legend.named)) {
    const Usage& usage = finished->launch.usage;
    const Kernel& kernel = *row->kernel;
    result.target = *row->target;
    result.budget =
        budget(result.target, {.workgroup = sizes_in_file(kernel).value_or(any_workgroup), .lds = usage.lds});
    if (is_callee) return result;
    result.allocated = Allocated{*finished,           allocated_vgprs(result.target, *finished),
                                 kernel.agprs,        kernel.sgprs,
                                 row->waves->max,     kernel.vgpr_spills,
                                 kernel.sgpr_spills,  kernel.scratch,
                                 kernel.dynamic_stack};
  }
  return result;
}

}  // namespace regbudget::tool
