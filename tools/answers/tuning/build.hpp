// One build of a file for one GPU.
#pragma once

#include <deque>

#include "answers/tuning/variants.hpp"

namespace regbudget::tool {

struct Build {
  // A target ID, or empty for what the command says.
  std::string gpu{};
  // Without attributes, which are by the kernel's symbol.
  Recipe common{};
  std::map<std::string, ForcedAttributes> attributes{};

  // By name.
  std::vector<BuiltKernel> kernels{};
  // In one line, and with all that the compiler said.
  std::string error{};
  std::string message{};
  double compiler_seconds = 0;
  double own_seconds = 0;

  // Null if there is none.
  [[nodiscard]] const BuiltKernel* find(const std::string& name) const {
    const auto found = std::ranges::lower_bound(kernels, name, {}, &BuiltKernel::name);
    return found == kernels.end() || found->name != name ? nullptr : &*found;
  }

  [[nodiscard]] Recipe recipe_for(const std::string& name) const {
    Recipe recipe = common;
    if (const auto own = attributes.find(name); own != attributes.end()) recipe.attributes = own->second;
    return recipe;
  }

  [[nodiscard]] bool is_as_given() const { return common == Recipe{} && attributes.empty(); }
};

// Those of the command as given come first. Adding one moves no other.
using Builds = std::deque<Build>;

// The first build for `gpu` that gave that kernel that recipe, or null.
inline const Build* find_build(const Builds& builds, const std::string& gpu, const Recipe& recipe,
                               const std::string& kernel = "") {
  const auto found = std::ranges::find_if(builds, [&](const Build& build) {
    return build.gpu == gpu && build.recipe_for(kernel) == recipe &&
           (!recipe.attributes.empty() || build.attributes.empty());
  });
  return found == builds.end() ? nullptr : &*found;
}

}  // namespace regbudget::tool
