#include "answers/listings/mir_input.hpp"

namespace regbudget::tool {

MirInput::MirInput(const ListingRequest& request)
    : MirInput{request, at_place(display_name(request.path), [&] { return InputFile{request.path}; })} {}

MirInput::MirInput(const ListingRequest& request, InputFile file)
    : request_(&request), file_(std::move(file)), sources_(std::filesystem::path{request.path}.parent_path()) {
  at_place(display_name(request.path), [&] {
    text_ = mir::without_graph(file_.text());
    documents_ = mir::split_documents(text_);
    for (const mir::FunctionText& function : documents_.functions) chosen_.push_back(&function);
    keep_named(chosen_, request.function, &mir::FunctionText::name);
  });
}

std::string MirInput::rewritten(std::vector<std::vector<Edit>> edits, mir::Resume resume) const {
  std::vector<Edit> all;
  for (std::vector<Edit>& some : edits) std::ranges::move(some, std::back_inserter(all));
  return at_place(display_name(request_->path),
                  [&] { return mir::for_llc(apply_edits(text_, std::move(all)), resume); });
}

Analysis MirInput::analysis(std::size_t index) const {
  mir::MachineFunction machine = mir::read_function(*chosen_[index], module());
  if (!machine.listing.legend.values.empty()) has_values_ = true;
  if (machine.looks_allocated) looks_allocated_ = true;
  Analysis analysis = analyze_listing(std::move(machine.listing), request_->gpu);
  analysis.sources = &sources_;
  analysis.workgroup = request_->workgroup;
  analysis.dynamic_lds = request_->dynamic_lds;
  if (analysis.workgroup) {
    require_valid(validate(analysis.target, Usage{.workgroup = *analysis.workgroup}));
    if (const Threads bound = analysis.budget.workgroup.max; analysis.workgroup->max > bound)
      refuse("--workgroup: '{}' was compiled for at most {} threads", analysis.legend.name, bound.value());
  }
  return analysis;
}

// One function without virtual registers is ordinary, so only the whole file can tell.
void MirInput::require_virtual_registers() const {
  if (looks_allocated_ && !has_values_) {
    refuse(
        "this MIR was taken after register allocation, so it has no virtual registers; use "
        "-stop-after=machine-scheduler, or give peak the assembly");
  }
}

}  // namespace regbudget::tool
