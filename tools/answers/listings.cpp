#include "answers/listings.hpp"

#include "support/names.hpp"

namespace regbudget::tool {
namespace {

// The one with exactly that name, or else all that have it in theirs.
template <class Named>
std::vector<const Named*> choose_functions(const std::vector<Named>& functions, const std::string& wanted) {
  const bool is_exact = std::ranges::count(functions, wanted, &Named::name) != 0;
  std::vector<const Named*> chosen;
  for (const Named& function : functions) {
    if (is_exact && !wanted.empty() ? function.name == wanted : is_named(function.name, wanted))
      chosen.push_back(&function);
  }
  if (chosen.empty()) refuse("no function has '{}' in its name", wanted);
  return chosen;
}

}  // namespace

Target target_of(const Compilation& compilation, const std::string& function, const TargetChoice& choice) {
  const std::string& id = choice.id.empty() ? compilation.target : choice.id;
  if (id.empty()) refuse("it names no GPU for '{}'; give --target", function);
  const Gpu gpu = choose_target(id, {}).gpu();
  // For another GPU, the file's wave size carries over only from one on which it was a choice.
  const Result<Target> own = find_target(compilation.target);
  Mode mode{.rules = compilation.rules.value_or(Mode{}.rules), .cu_mode = compilation.cu_mode};
  if (gpu.has_wave64 && compilation.wave64 && (!own || own->gpu().has_wave32)) mode.wave_size = 64;
  if (gpu.has_dynamic_vgprs) mode.dynamic_vgpr_block = compilation.dynamic_vgpr_block;
  return choose_target(id, choice.mode(mode));
}

Analysis analyze_listing(Listing listing, const TargetChoice& choice) {
  const Compilation& compilation = listing.compilation;
  Result<Liveness> liveness = analyze(std::move(listing.function));
  if (!liveness) throw LineError{listing.legend.line, std::string{describe(liveness.error().code)}};
  const Target target = target_of(compilation, listing.legend.name, choice);
  Attributes attributes;
  if (compilation.is_graphics) attributes.workgroup = Range<Threads>{Threads{1}, Threads{target.wave_size()}};
  for (const auto& [key, value] : compilation.attributes) require_valid(set_attribute(attributes, key, value));
  Budget allowed = budget(target, attributes);
  allowed.lds = std::max(allowed.lds, compilation.lds);
  return {std::move(listing.legend), *std::move(liveness), with_attributes(target, attributes), allowed};
}

void each_analysis(const ListingRequest& request, const std::function<void(const Analysis&)>& visit) {
  MirInput{request}.each_analysis([&](const Analysis& analysis, const mir::FunctionText&) { visit(analysis); });
}

MirInput::MirInput(const ListingRequest& request) : request_(&request) {
  at_place(display_name(request.path), [&] {
    file_ = std::make_unique<InputFile>(request.path);
    text_ = file_->text();
    documents_ = mir::split_documents(text_);
    chosen_ = choose_functions(documents_.functions, request.function);
  });
}

void MirInput::each_analysis(const std::function<void(const Analysis&, const mir::FunctionText&)>& visit) const {
  at_place(display_name(request_->path), [&] {
    bool has_values = false;
    bool looks_allocated = false;
    for (const mir::FunctionText* text : chosen_) {
      mir::MachineFunction machine = mir::read_function(*text, module());
      has_values = has_values || !machine.listing.legend.values.empty();
      looks_allocated = looks_allocated || machine.looks_allocated;
      // One function without virtual registers is ordinary, so only the whole file can tell.
      if (text == chosen_.back() && looks_allocated && !has_values) {
        refuse(
            "this MIR was taken after register allocation, so it has no virtual registers; use "
            "-stop-before=machine-scheduler");
      }
      visit(analyze_listing(std::move(machine.listing), request_->gpu), *text);
    }
  });
}

}  // namespace regbudget::tool
