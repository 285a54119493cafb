#include "answers/tuning/tally.hpp"

#include <set>

#include "support/names.hpp"

namespace regbudget::tool {
namespace {

std::vector<Variant> variants_of(const Builds& builds, const std::string& gpu, const std::string& name) {
  std::vector<Variant> variants;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    const Build& build = builds[i];
    const Recipe recipe = build.recipe_for(name);
    if (find_build(builds, gpu, recipe, name) != &build) continue;
    // A macro may be part of a kernel's name.
    const BuiltKernel* built = build.find(name);
    const Build* original = find_build(builds, gpu, {.defines = build.common.defines});
    if (!variants.empty() && original->error.empty() && original->find(name) == nullptr) continue;
    Variant& variant = variants.emplace_back(Variant{.recipe = recipe, .error = build.error, .build = i});
    if (built != nullptr) variant.built = *built;
    if (built == nullptr && variant.error.empty()) variant.error = "this build has no such kernel";
  }
  return variants;
}

}  // namespace

TuneAnswer tally_builds(const Builds& builds, const std::string& name) {
  TuneAnswer result{.builds = builds.size()};
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Build& build : builds) {
    result.compiler_seconds += build.compiler_seconds;
    result.own_seconds += build.own_seconds;
    for (const BuiltKernel& built : build.kernels) {
      if (is_named(built.name, name) && seen.emplace(build.gpu, built.name).second) {
        judge_variants(result.kernels.emplace_back(
            KernelTuning{built.name, built.target_id, variants_of(builds, build.gpu, built.name)}));
      }
    }
  }
  if (result.kernels.empty()) refuse("no kernel has '{}' in its name", name);
  return result;
}

void add_other_kernels(const Builds& builds, KernelTuning& kernel) {
  const Variant& best = kernel.variants[kernel.best];
  const Build& own = builds[best.build];
  const Build& original = *find_build(builds, own.gpu, {});
  const Build& flags_alone = *find_build(builds, own.gpu, own.common);
  const std::string family = template_name(kernel.name);
  for (const BuiltKernel& before : original.kernels) {
    if (before.name == kernel.name) continue;
    if (const BuiltKernel* after = flags_alone.find(before.name); after != nullptr && &flags_alone != &original)
      kernel.side_effects.push_back({before.name, before.attempt, after->attempt});
    if (best.recipe.attributes.empty() || template_name(before.name) != family) continue;
    const Build* pasted = find_build(builds, own.gpu, best.recipe, before.name);
    if (const BuiltKernel* after = pasted == nullptr ? nullptr : pasted->find(before.name)) {
      kernel.instances.push_back({before.name, before.attempt, after->attempt});
    } else {
      ++kernel.unknown_instances;
    }
  }
  if (best.recipe.attributes.empty() || !best.built->has_calls) return;
  for (const auto& [name, attributes] : own.attributes) {
    if (const BuiltKernel* other = own.find(name); name != kernel.name && other != nullptr && other->has_calls)
      kernel.together_with[name] = attributes;
  }
}

}  // namespace regbudget::tool
