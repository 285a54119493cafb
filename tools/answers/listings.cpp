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
  if (validate(target, liveness->max_pressure(liveness->function().instructions())))
    throw LineError{listing.legend.line,
                    fmt::format("'{}' uses AGPRs, and {} has none", listing.legend.name, target.name())};
  Attributes attributes;
  if (compilation.is_graphics) attributes.workgroup = Range<Threads>{Threads{1}, Threads{target.wave_size()}};
  for (const auto& [key, value] : compilation.attributes) {
    if (const auto error = set_attribute(attributes, key, value))
      refuse("{}: {} '{}'", key, describe(error->code), value);
  }
  Budget allowed = budget(target, attributes);
  allowed.lds = std::max(allowed.lds, compilation.lds);
  return {std::move(listing.legend), *std::move(liveness), with_attributes(target, attributes), allowed};
}

MirInput::MirInput(const ListingRequest& request) : request_(&request) {
  at_place(display_name(request.path), [&] {
    file_ = std::make_unique<InputFile>(request.path);
    text_ = file_->text();
    documents_ = mir::split_documents(text_);
    chosen_ = choose_functions(documents_.functions, request.function);
  });
}

Analysis MirInput::analysis(std::size_t index) const {
  mir::MachineFunction machine = mir::read_function(*chosen_[index], module());
  if (!machine.listing.legend.values.empty()) has_values_ = true;
  if (machine.looks_allocated) looks_allocated_ = true;
  return analyze_listing(std::move(machine.listing), request_->gpu);
}

// One function without virtual registers is ordinary, so only the whole file can tell.
void MirInput::require_virtual_registers() const {
  if (looks_allocated_ && !has_values_)
    refuse(
        "this MIR was taken after register allocation, so it has no virtual registers; use "
        "-stop-before=machine-scheduler");
}

}  // namespace regbudget::tool
