#include "answers/tuning/file_recipe.hpp"

#include "support/names.hpp"

namespace regbudget::tool {
namespace {

// Another value of a macro makes another program.
bool is_remedy_for(const Build& build, const Build& original) {
  return build.gpu == original.gpu && build.common.defines.empty() && build.error.empty();
}

// More is better: the gain, and then plainness. Nothing if it harms a kernel.
Maybe<std::pair<double, int>> merit_of(const Build& build, const Build& original, const std::string& name) {
  std::pair merit{0.0, -static_cast<int>(build.common.effort() + build.attributes.size())};
  for (const BuiltKernel& before : original.kernels) {
    const BuiltKernel* now = build.find(before.name);
    if (now == nullptr || !is_harmless(now->attempt, before.attempt)) return {};
    if (is_named(before.name, name)) merit.first += gain_of(now->attempt, before.attempt);
  }
  return merit;
}

// `plain` with the best harmless attributes that each kernel had under its flags, and with the figures of those builds.
Build with_best_attributes(const Builds& builds, const Build& plain, const Build& original) {
  Build combined{plain.gpu, plain.common, {}, plain.kernels};
  for (const Build& build : builds) {
    if (!is_remedy_for(build, original) || build.common != plain.common) continue;
    for (BuiltKernel& best : combined.kernels) {
      const BuiltKernel* tried = build.find(best.name);
      const BuiltKernel* before = original.find(best.name);
      if (tried == nullptr || before == nullptr || !build.attributes.contains(best.name) ||
          !is_harmless(tried->attempt, before->attempt))
        continue;
      Attempt attempt = tried->attempt;
      attempt.effort = build.recipe_for(best.name).effort();
      if (is_harmless(best.attempt, before->attempt) && !is_preferred(attempt, best.attempt, before->attempt)) continue;
      best.attempt = attempt;
      combined.attributes[best.name] = build.attributes.at(best.name);
    }
  }
  return combined;
}

}  // namespace

const Build& best_whole_build(const Builds& builds, const Build& original, const std::string& name) {
  const Build* best = &original;
  std::pair most{0.0, 0};
  for (const Build& build : builds) {
    const auto merit =
        is_remedy_for(build, original) ? merit_of(build, original, name) : Maybe<std::pair<double, int>>{};
    if (merit && *merit > most) std::tie(best, most) = std::pair{&build, *merit};
  }
  return *best;
}

Maybe<Build> combined_remedies(const Builds& builds, const Build& original, const std::string& name) {
  Builds promised;
  for (const Build& plain : builds) {
    if (is_remedy_for(plain, original) && plain.attributes.empty())
      promised.push_back(with_best_attributes(builds, plain, original));
  }
  const Build& best = best_whole_build(promised, original, name);
  const bool is_built = std::ranges::any_of(builds, [&](const Build& build) {
    return build.gpu == best.gpu && build.common == best.common && build.attributes == best.attributes;
  });
  return is_built ? Maybe<Build>{} : Build{best.gpu, best.common, best.attributes};
}

FileRecipe file_recipe(const Build& chosen, const Build& original) {
  FileRecipe recipe{original.kernels.front().target_id, chosen.common, chosen.attributes};
  for (const BuiltKernel& before : original.kernels) {
    if (const BuiltKernel* after = chosen.find(before.name))
      recipe.kernels.push_back({before.name, before.attempt, after->attempt});
  }
  return recipe;
}

}  // namespace regbudget::tool
