// The ops of the JSON protocol that take a graph of blocks.
#pragma once

#include "formats/json.hpp"

namespace regbudget::tool {

ProfiledFrequencies answer_frequencies(ObjectReader& request);
SpillPlacement answer_place_spills(ObjectReader& request);

}  // namespace regbudget::tool
