// One recipe for a whole file: the flags that help most and harm no kernel, with each kernel's own attributes.
#pragma once

#include "answers/tuning/build.hpp"

namespace regbudget::tool {

// In both, `original` is one of `builds`, and only the kernels with `name` in theirs are to be helped.

// What promises most, by the builds in which each kernel had those flags and attributes. Nothing if it was built
// already.
Maybe<Build> combined_remedies(const Builds& builds, const Build& original, const std::string& name);

// The build that helps most and harms no kernel, which may be `original`.
const Build& best_whole_build(const Builds& builds, const Build& original, const std::string& name);

FileRecipe file_recipe(const Build& chosen, const Build& original);

}  // namespace regbudget::tool
