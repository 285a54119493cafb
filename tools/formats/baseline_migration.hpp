// Releases 1.0 and 1.1 stored verdicts, and not all that those followed from. This works the rest out from them.
#pragma once

#include <vector>

#include "formats/json.hpp"
#include "model/kernel.hpp"

namespace regbudget::tool {

struct StoredKernel {
  Kernel kernel;
  Source source;
  bool is_migrated = false;
};

// `kernel` has the counts of `row`. With `has_drivers`, the baseline was made from a graphics driver's statistics.
void migrate_kernel(ObjectReader& row, bool has_drivers, Kernel& kernel);

// What only the rows of a profile together can tell.
void migrate_profiles(std::vector<StoredKernel>& rows);

}  // namespace regbudget::tool
