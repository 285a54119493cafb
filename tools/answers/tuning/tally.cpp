#include "answers/tuning/tally.hpp"

#include <set>

#include "support/names.hpp"

namespace regbudget::tool {
namespace {

// The build with those macros and flags, and no attributes.
const Build* plain_build(const std::deque<Build>& builds, const std::string& gpu, const Recipe& common) {
  const auto found = std::ranges::find_if(builds, [&](const Build& build) {
    return build.gpu == gpu && build.common == common && build.attributes.empty();
  });
  return found == builds.end() ? nullptr : &*found;
}

std::vector<Variant> variants_of(const std::deque<Build>& builds, const std::string& gpu, const std::string& name) {
  std::vector<Variant> variants;
  for (std::size_t i = 0; i < builds.size(); ++i) {
    const Build& build = builds[i];
    const auto forced = build.attributes.find(name);
    if (build.gpu != gpu || (!build.attributes.empty() && forced == build.attributes.end())) continue;
    // A macro may be part of a kernel's name.
    const BuiltKernel* built = build.find(name);
    const Build* original = plain_build(builds, gpu, {.defines = build.common.defines});
    if (!variants.empty() && original->error.empty() && original->find(name) == nullptr) continue;
    Variant& variant = variants.emplace_back(Variant{.recipe = build.common, .error = build.error, .build = i});
    if (forced != build.attributes.end()) variant.recipe.attributes = forced->second;
    if (built != nullptr) variant.built = *built;
    if (built == nullptr && variant.error.empty()) variant.error = "this build has no such kernel";
  }
  return variants;
}

void add_other_kernels(const std::deque<Build>& builds, KernelTuning& kernel) {
  const Variant& best = kernel.variants[kernel.best];
  const Build& own = builds[best.build];
  const Build& original = *plain_build(builds, own.gpu, {});
  const Build& flags_alone = *plain_build(builds, own.gpu, own.common);
  for (const BuiltKernel& before : original.kernels) {
    const BuiltKernel* after = flags_alone.find(before.name);
    if (before.name != kernel.name && after != nullptr && &flags_alone != &original)
      kernel.side_effects.push_back({before.name, before.attempt, after->attempt});
  }
  if (best.recipe.attributes.empty() || !best.built->has_calls) return;
  for (const auto& [name, attributes] : own.attributes) {
    if (const BuiltKernel* other = own.find(name); name != kernel.name && other != nullptr && other->has_calls)
      kernel.together_with[name] = attributes;
  }
}

}  // namespace

TuneAnswer tally_builds(const std::deque<Build>& builds, const std::string& name) {
  TuneAnswer result{.builds = builds.size()};
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const Build& build : builds) {
    result.compiler_seconds += build.compiler_seconds;
    result.own_seconds += build.own_seconds;
    for (const BuiltKernel& built : build.kernels) {
      if (!is_named(built.name, name) || !seen.emplace(build.gpu, built.name).second) continue;
      KernelTuning& kernel = result.kernels.emplace_back(
          KernelTuning{built.name, built.target_id, variants_of(builds, build.gpu, built.name)});
      judge_variants(kernel);
      add_other_kernels(builds, kernel);
    }
  }
  if (result.kernels.empty()) refuse("no kernel has '{}' in its name", name);
  return result;
}

}  // namespace regbudget::tool
