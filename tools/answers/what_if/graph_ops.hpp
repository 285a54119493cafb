// The ops of the JSON protocol that take a graph of blocks.
#pragma once

#include "formats/json.hpp"

namespace regbudget::tool {

// A block without a frequency gets the estimate for its place in the graph.
std::vector<double> completed(const ControlFlow& flow, const std::vector<Maybe<double>>& given);

ProfiledFrequencies answer_frequencies(ObjectReader& request);
SpillPlacement answer_place_spills(ObjectReader& request);

}  // namespace regbudget::tool
