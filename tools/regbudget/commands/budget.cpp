#include "arguments.hpp"
#include "bad_input.hpp"
#include "commands/answers.hpp"
#include "commands/commands.hpp"
#include "render/words.hpp"

namespace regbudget::tool {
namespace {

std::string cap_words(const Budget& allowed, const Attributes& attributes) {
  const std::string waves = counted(allowed.waves_per_eu.min, "wave");
  switch (allowed.capped_by) {
    case Cap::addressable: return "That is all that a wave can address";
    case Cap::lds: return fmt::format("Capped by LDS: it allows {} per SIMD, which share the registers", waves);
    case Cap::waves_per_eu: return fmt::format("Capped by amdgpu-waves-per-eu: {} per SIMD share the registers", waves);
    case Cap::num_vgpr: return "Capped by amdgpu-num-vgpr";
    case Cap::workgroup: break;
  }
  const bool bounded = attributes.workgroup && !allowed.notes.ignored(Attribute::workgroup);
  return fmt::format("Capped by the workgroup size: {}{} threads need {} per SIMD",
                     bounded ? "" : "without launch bounds, up to ", allowed.workgroup.max, waves);
}

void print_text(const Target& target, Attributes attributes) {
  const Budget allowed = budget(target, attributes);
  fmt::print("{}\n", headline(fmt::format("{} VGPRs and {} SGPRs on {}", allowed.total_vgprs, allowed.sgprs,
                                          target_words(with_attributes(target, attributes)))));
  fmt::print("{}.\n", cap_words(allowed, attributes));
  const Attributes given = attributes;
  while (const Maybe<Budget> lifted = next_launch_bound(target, attributes)) {
    fmt::print("  __launch_bounds__({}) would give {} VGPRs.\n", lifted->workgroup.max, lifted->total_vgprs);
    attributes.workgroup = lifted->workgroup;
  }
  if (target.gpu().agpr_file == AgprFile::shared) {
    fmt::print("They split into {} ArchVGPRs and {} AGPRs{}.\n", allowed.vgprs, allowed.agprs,
               given.agpr_alloc ? "" : " (clang sets amdgpu-agpr-alloc to 0 for a kernel that needs none)");
  } else if (target.gpu().agpr_file == AgprFile::separate) {
    fmt::print("There are {} AGPRs too, in a file of their own.\n", allowed.agprs);
  }
  fmt::print("The compiler aims for {} waves per SIMD.\n", range_words(allowed.waves_per_eu));
  for (const Note& note : allowed.notes) {
    fmt::print("{} {}: {}.\n", alert(note.ignored ? "Ignored" : "Adjusted"), name(note.attribute),
               describe(note.reason));
  }
}

}  // namespace

int run_budget(const BudgetOptions& options) {
  const Target target = choose_target(options.target, options.mode());
  if (const auto& asked = options.attributes.agpr_alloc) require_valid(validate(target, Usage{.agprs = asked->min}));
  if (options.json) {
    Json document = budget_answer(target, options.attributes);
    document["target"] = target.name();
    print_document(std::move(document));
  } else {
    print_text(target, options.attributes);
  }
  return 0;
}

}  // namespace regbudget::tool
