#include "answers/listings/mir_input.hpp"

#include "formats/mir/lowering.hpp"
#include "support/parallel.hpp"

namespace regbudget::tool {

MirInput::MirInput(const ListingRequest& request)
    : MirInput{request, at_place(display_name(request.path), [&] { return InputFile{request.path}; })} {}

MirInput::MirInput(const ListingRequest& request, InputFile file)
    : request_(&request), file_(std::move(file)), sources_(std::filesystem::path{request.path}.parent_path()) {
  at_place(display_name(request.path), [&] {
    documents_ = mir::split_documents(file_.text());
    for (const mir::FunctionText& function : documents_.functions) chosen_.push_back(&function);
    keep_named(chosen_, request.function, &mir::FunctionText::name);
  });
}

std::string MirInput::run_on_each(const std::function<void(mir::MachineFunction&, std::size_t)>& pass,
                                  Maybe<mir::Resume> resume) const {
  return at_place(display_name(request_->path), [&] {
    const std::vector<mir::FunctionText>& functions = documents_.functions;
    std::vector<std::vector<Edit>> edits(functions.size());
    const auto run_on = [&](std::size_t i) {
      const auto chosen = std::ranges::lower_bound(chosen_, &functions[i]);
      const bool is_chosen = chosen != chosen_.end() && *chosen == &functions[i];
      // The others pass through llc too.
      if (!is_chosen && !resume) return;
      mir::MachineFunction machine{functions[i], line_end(documents_.text)};
      if (is_chosen) pass(machine, static_cast<std::size_t>(chosen - chosen_.begin()));
      if (!resume) return;
      mir::mend_for_llc(machine, module(), *resume);
      edits[i] = machine.print();
    };
    parallel_for(functions.size(), run_on, 0, [&](std::size_t i) { return functions[i].body.size(); });
    // One function without virtual registers is ordinary, so only the whole file can tell.
    if (looks_allocated_ && !has_values_) {
      refuse(
          "this MIR was taken after register allocation, so it has no virtual registers; use "
          "-stop-after=machine-scheduler, or give peak the assembly");
    }
    std::vector<Edit> all;
    for (std::vector<Edit>& some : edits) std::ranges::move(some, std::back_inserter(all));
    return resume ? apply_edits(documents_.text, std::move(all)) : "";
  });
}

Listing MirInput::listing(const mir::MachineFunction& machine) const {
  if (!machine.values.empty()) has_values_ = true;
  if (!has_values_ && mir::looks_allocated(machine)) looks_allocated_ = true;
  Listing listing = mir::listing_of(machine, module());
  listing.legend.is_unscheduled = documents_.scheduler_graph || machine.text().says_ssa;
  return listing;
}

Analysis MirInput::analysis(Listing listing) const {
  Analysis analysis = analyze_listing(std::move(listing), request_->gpu);
  analysis.sources = &sources_;
  const KernelSettings launch =
      request_->project.settings_for(analysis.legend.name, {request_->workgroup, request_->dynamic_lds});
  analysis.workgroup = launch.workgroup;
  analysis.dynamic_lds = launch.dynamic_lds;
  if (analysis.workgroup) {
    require_valid(validate(analysis.target, Usage{.workgroup = *analysis.workgroup}));
    if (const Threads bound = analysis.budget.workgroup.max; analysis.workgroup->max > bound) {
      refuse("{}: '{}' was compiled for at most {} threads",
             request_->workgroup ? "--workgroup" : request_->project.path, analysis.legend.name, bound.value());
    }
  }
  return analysis;
}

}  // namespace regbudget::tool
