// The ops of the JSON protocol that take a graph of blocks.
#pragma once

#include "readers/json.hpp"

namespace regbudget::tool {

Json answer_frequencies(ObjectReader& request);
Json answer_place_spills(ObjectReader& request);

}  // namespace regbudget::tool
