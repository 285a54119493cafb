#include "answers/listings/finished_input.hpp"

#include <set>

#include "answers/kernels/inspect.hpp"
#include "discovery/recognise.hpp"
#include "formats/isa/assembled_document.hpp"
#include "support/parallel.hpp"
#include "support/phrases.hpp"

namespace regbudget::tool {

FinishedInput::FinishedInput(const ListingRequest& request, InputFile* file) : request_(&request) {
  Input input{request.path};
  // A pipe can be read only once.
  if (std::error_code absent;
      file != nullptr && (request.path == "-" || !std::filesystem::is_regular_file(request.path, absent)))
    input.content = file->buffer();
  Collection described;
  if (file != nullptr && is_text(file->bytes()) && !is_any_archive(file->bytes())) {
    at_place(display_name(request.path), [&] {
      const std::string_view text = file->text();
      const auto place = input.content ? nullptr : std::make_shared<const TextPlace>(TextPlace{request.path});
      const ReadOptions options{.assembler = request.assembling(place)};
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
  survey_ =
      survey_of(collect_kernels({input}, {request_->progress, wants_code, false, request_->assembling()}), kernels);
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

void FinishedInput::each_analysis(const CodeAnalyst::Visit& visit) const {
  CodeAnalyst::Numbered chosen;
  chosen.reserve(size());
  for (const Chosen& one : functions_) chosen.emplace_back(chosen.size(), one);
  const CodeAnalyst analyst{*request_, survey_};
  if (functions_.front().text == nullptr) {
    analyst.analyze_kernels(chosen, visit);
  } else {
    at_place(display_name(request_->path), [&] { analyst.analyze_document(document_, chosen, visit); });
  }
}

}  // namespace regbudget::tool
