#include "commands/mir_input.hpp"

#include "arguments.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

std::uint32_t info_number(const mir::FunctionText& function, std::string_view key) {
  return leading_number(trim(after(function.info, key))).value_or(0);
}

}  // namespace

mir::InstructionText AnalyzedFunction::parsed(InstructionId id) const {
  mir::InstructionText instruction;
  mir::parse_instruction(sources.instructions[id.index].text, instruction);
  return instruction;
}

MirInput::MirInput(const MirOptions& options) : options_(&options) {
  in_file([&] {
    file_ = std::make_unique<InputFile>(options.path);
    text_ = file_->text();
    documents_ = mir::split_documents(text_);
    choose_functions();
  });
}

void MirInput::choose_functions() {
  const std::string& wanted = options_->function;
  for (const mir::FunctionText& function : documents_.functions) {
    if (wanted.empty() || function.name == wanted) chosen_.push_back(&function);
  }
  if (!chosen_.empty()) return;
  for (const mir::FunctionText& function : documents_.functions) {
    if (contains(function.name, wanted) || contains(demangled(function.name), wanted)) chosen_.push_back(&function);
  }
  if (chosen_.empty()) refuse("no function has '{}' in its name", wanted);
}

void MirInput::in_file(const std::function<void()>& action) const {
  try {
    action();
  } catch (const mir::LineError& error) {
    refuse("{}:{}: {}", display_name(options_->path), error.line, error.what());
  } catch (const BadInput& error) {
    refuse("{}: {}", display_name(options_->path), error.what());
  }
}

Target MirInput::target_of(const mir::FunctionText& function) const {
  auto attributes = documents_.module.attributes(function.name);
  const std::string_view id = options_->target.empty() ? attributes["target-cpu"] : options_->target;
  if (id.empty()) refuse("it names no GPU for '{}'; give --target", function.name);
  const Gpu gpu = choose_target(id, {}).gpu();
  const std::string_view features = attributes["target-features"];
  // Under --target, the file's wave size carries over only from a GPU on which it was a choice.
  const Result<Target> own = find_target(attributes["target-cpu"]);
  Mode mode{.rules = documents_.module.rules().value_or(Mode{}.rules), .cu_mode = contains(features, "+cumode")};
  if (gpu.has_wave64 && contains(features, "+wavefrontsize64") && (!own || own->gpu().has_wave32)) mode.wave_size = 64;
  if (gpu.has_dynamic_vgprs) mode.dynamic_vgpr_block = info_number(function, "dynamicVGPRBlockSize:");
  return choose_target(id, options_->mode(mode));
}

Attributes MirInput::attributes_of(const mir::FunctionText& function, const Target& target) const {
  Attributes attributes;
  if (documents_.module.is_graphics(function.name))
    attributes.workgroup = Range<Threads>{Threads{1}, Threads{target.wave_size()}};
  for (const auto& [key, value] : documents_.module.attributes(function.name))
    require_valid(set_attribute(attributes, key, value));
  return attributes;
}

void MirInput::analyze_each(const std::function<void(const AnalyzedFunction&)>& visit) const {
  in_file([&] {
    bool has_values = false;
    bool looks_allocated = false;
    // One function without virtual registers is ordinary, so only the whole file can tell.
    const auto require_unallocated = [&] {
      if (looks_allocated && !has_values) {
        refuse(
            "this MIR was taken after register allocation, so it has no virtual registers; use "
            "-stop-before=machine-scheduler");
      }
    };
    for (const mir::FunctionText* text : chosen_) {
      mir::MachineFunction machine = mir::read_function(*text);
      has_values = has_values || !machine.sources.values.empty();
      looks_allocated = looks_allocated || machine.sources.looks_allocated;
      if (text == chosen_.back()) require_unallocated();
      Result<Liveness> liveness = analyze(std::move(machine.function));
      if (!liveness) throw mir::LineError{text->line, std::string{describe(liveness.error().code)}};
      const Target target = target_of(*text);
      const Attributes attributes = attributes_of(*text, target);
      Budget allowed = budget(target, attributes);
      allowed.lds = std::max(allowed.lds, Bytes{info_number(*text, "ldsSize:")});
      visit({text, &documents_.module, std::move(machine.sources), *std::move(liveness),
             with_attributes(target, attributes), allowed});
    }
  });
}

void print_reports(const MirOptions& options, const std::vector<std::string>& reports) {
  if (options.json) {
    print_document(Json::object(), "functions", reports);
    return;
  }
  for (const std::string& report : reports) fmt::print("{}{}", &report == reports.data() ? "" : "\n", report);
}

}  // namespace regbudget::tool
